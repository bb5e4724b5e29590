# `clkiln run`, exit(), the vendors' own Windows libraries, and an installation, under Wine.
precompiled_test = executable('test-precompiled', 'test_precompiled.c',
                              dependencies: [clkiln_internal_dep, support_dep])
long_test = executable('test-nvrtc-long', 'test_nvrtc_long.c',
                       c_args: '-DKERNELS="Z:@0@"'.format(meson.project_source_root() / 'tests/shim/kernels'),
                       dependencies: [clkiln_internal_dep, support_dep])
plain_client = executable('plain-client', 'plain_client.c', dependencies: opencl)
# check-install compiles this itself. Here it is for editors and clang-tidy.
executable('installed-client', 'installed_client.c', dependencies: clkiln_dep, build_by_default: false)
windows_files = [libraries[0], layer, worker, cli]

test(
  'windows-run',
  executable(
    'test-run',
    'test_run.c',
    c_args: ['-DCLI="@0@"'.format(cli.full_path()), '-DCLIENT="@0@"'.format(plain_client.full_path())],
    dependencies: support_dep,
  ),
  kwargs: fake_test + {'depends': [test_depends, plain_client]},
)
test('windows-exit', executable('test-exit', 'test_exit.c', dependencies: [clkiln_dep, support_dep]),
     kwargs: fake_test)

foreach name, test_files : {'nvrtc': [precompiled_test, long_test], 'opencl': [plain_client], 'install': []}
  test(
    'windows-' + name,
    find_program('check-' + name),
    args: [meson.project_build_root()] + windows_files + test_files,
    depends: libraries,
    suite: name == 'install' ? 'install' : 'real',
    timeout: 900,
  )
endforeach
