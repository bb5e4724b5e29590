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
cache_tests += host_machine.system() == 'windows' ? 'places_windows' : 'places_posix'
foreach name : cache_tests
  program = executable(
    'test-cache-' + name,
    'test_@0@.c'.format(name),
    dependencies: cache_fixture_dep,
    link_args: name == 'memory' ? '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free' : [],
  )
  test('cache-' + name, program,
       kwargs: fake_test + (name == 'threads' ? {'suite': ['fake', 'threads']} : {}))
endforeach
