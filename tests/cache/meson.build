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
own_wraps = {
  'memory': declare_dependency(
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free',
  ),
}
if host_machine.system() == 'windows'
  cache_tests += 'places_windows'
  own_wraps += {'format': declare_dependency(
    link_args: '-Wl,--wrap=kiln_compiler_libraries_of',
    sources: files('windows/unnamed_driver.c'),
  )}
else
  cache_tests += 'places_posix'
endif
foreach name : cache_tests
  source = name == 'places_windows' ? 'windows/test_places.c' : 'test_@0@.c'.format(name)
  program = executable('test-cache-' + name, source,
                       dependencies: [cache_fixture_dep, own_wraps.get(name, [])])
  test('cache-' + name, program,
       kwargs: fake_test + (name == 'threads' ? {'suite': ['fake', 'threads']} : {}))
endforeach
