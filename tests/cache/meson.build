# These link the library's own objects, so that faults can come between it and the system.
wrap_args = []
foreach name : wrapped_calls + ['kiln_lock_delay', 'kiln_now', 'kiln_stat_member']
  wrap_args += '-Wl,--wrap=' + name
endforeach
cache_fixture_dep = declare_dependency(
  dependencies: [clkiln_internal_dep, support_dep],
  link_args: wrap_args,
  link_whole: static_library(
    'cache-fixture',
    'faults.c',
    'fixture.c',
    c_args: '-DWORKER_EXECUTABLE="@0@"'.format(worker.full_path()),
    dependencies: support_dep.partial_dependency(compile_args: true, includes: true),
  ),
)

cache_tests = ['damage', 'format', 'maintain', 'memory', 'places', 'readers', 'reasons',
               'resources', 'sharing', 'size', 'stale', 'threads']
extras = {
  'memory': declare_dependency(
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free',
  ),
  # Wine reads a whole folder to learn that a name is not in it.
  'size': declare_dependency(
    compile_args: '-DMANY_ENTRIES=@0@'.format(host_machine.system() == 'windows' ? 2000 : 10000),
  ),
}
if host_machine.system() == 'windows'
  cache_tests += 'places_windows'
  extras += {'format': declare_dependency(
    link_args: '-Wl,--wrap=kiln_compiler_libraries_of',
    sources: files('windows/unnamed_driver.c'),
  )}
else
  cache_tests += 'places_posix'
endif
foreach name : cache_tests
  source = name == 'places_windows' ? 'windows/test_places.c' : 'test_@0@.c'.format(name)
  program = executable('test-cache-' + name, source,
                       dependencies: [cache_fixture_dep, extras.get(name, [])])
  suites = name == 'threads' ? ['fake', 'threads'] : 'fake'
  test('cache-' + name, program, kwargs: fake_test + {'suite': suites, 'timeout': 300})
endforeach
