# These link the library's own objects, so that faults.c can come between it and the system.
wrapped_calls = []
foreach name : ['close', 'fcntl64', 'flock', 'fstatat64', 'geteuid', 'kiln_now', 'kiln_lock_delay',
                'openat64', 'readdir64', 'renameat', 'sched_getaffinity', 'sysconf', 'unlink',
                'unlinkat', 'write']
  wrapped_calls += '-Wl,--wrap=' + name
endforeach
cache_fixture_dep = declare_dependency(
  dependencies: [clkiln_internal_dep, support_dep],
  link_args: wrapped_calls,
  link_whole: static_library(
    'cache-fixture',
    'faults.c',
    'fixture.c',
    c_args: '-DWORKER_EXECUTABLE="@0@"'.format(worker.full_path()),
    dependencies: support_dep,
  ),
)

foreach name : ['damage', 'format', 'maintain', 'memory', 'places', 'reasons', 'resources',
                'sharing', 'size', 'stale']
  test('cache-' + name,
       executable('test-cache-' + name, 'test_@0@.c'.format(name), dependencies: cache_fixture_dep),
       kwargs: fake_test)
endforeach
test('cache-threads',
     executable('test-cache-threads', 'test_threads.c', dependencies: cache_fixture_dep),
     kwargs: fake_test + {'suite': ['fake', 'threads']})
