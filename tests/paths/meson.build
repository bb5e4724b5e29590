paths_settings = {
  'c_args': '-DCLKILN_EXECUTABLE="@0@"'.format(cli.full_path()),
  'dependencies': [clkiln_dep, support_dep],
}
test('paths-names',
     executable('test-paths-names', 'test_names.c', '../opencl/fixture.c', kwargs: paths_settings),
     kwargs: long_driver_test)

shared_clkiln = libraries[0]
test('paths-demo', find_program('check-demo'), args: [demo_kernel_dir, demo, shared_clkiln, worker],
     kwargs: demo_test)

if host_machine.system() != 'windows'
  subdir_done()
endif

program = executable(
  'test-paths-spelling',
  'test_spelling_windows.c',
  dependencies: [clkiln_internal_dep, support_dep],
)
test('paths-spelling', program, kwargs: unit_test)

program = executable(
  'test-paths-backslashes',
  'test_backslashes_windows.c',
  '../opencl/fixture.c',
  kwargs: paths_settings,
)
test('paths-backslashes', program, kwargs: driver_test)
test('paths-backslashes-caching', program, args: 'caching', kwargs: fake_test)

test(
  'paths-other-runtime',
  find_program('check-other-runtime'),
  args: [
    cc.cmd_array()[-1],
    meson.current_source_dir() / 'windows' / 'other_runtime.c',
    shared_clkiln,
    worker,
    '-I' + meson.project_source_root() / 'include',
  ],
  kwargs: unit_test,
)
