worker_tests = {
  'background': fake_test,
  'batch': fake_test,
  'capacity': fake_test,
  'fallbacks': fake_test,
  'host': fake_test,
  'isolation': fake_test,
  'link': fake_test + {'suite': ['fake', 'threads']},
  'missing_files': driver_test,
  'pocl': driver_test,
  'pocl_cache': driver_test,
}
if host_machine.system() == 'linux'
  worker_tests += {'capacity_linux': fake_test, 'host_linux': fake_test}
elif host_machine.system() == 'windows'
  worker_tests += {'host_windows': fake_test}
endif

foreign_worker = executable('foreign-worker', 'foreign_worker.c',
                            dependencies: [os_dep, program_dep], link_with: supervisor_library)
crashes_library = static_library(
  'worker-crashes',
  'crashes.c',
  dependencies: support_dep.partial_dependency(compile_args: true, includes: true),
)
foreach name, kind : worker_tests
  program = executable(
    'test-workers-' + name,
    name == 'host_windows' ? 'windows/test_host.c' : 'test_@0@.c'.format(name),
    c_args: '-DFOREIGN_WORKER="@0@"'.format(foreign_worker.full_path()),
    dependencies: cache_fixture_dep,
    link_with: crashes_library,
  )
  test('workers-' + name, program, kwargs: kind + {'depends': kind['depends'] + foreign_worker})
endforeach
