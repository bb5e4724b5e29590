wrapped = ['malloc', 'calloc', 'realloc', 'strdup', 'free', 'fdopendir', 'pthread_create']
faults = executable(
  'test-faults',
  ['allocator.c', 'scenes.c', 'test_faults.c'],
  c_args: '-DWORKER_EXECUTABLE="@0@"'.format(worker.full_path()),
  dependencies: [clkiln_internal_dep, exact_arena_dep, support_dep],
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
)
foreach kind : ['allocation', 'exhaustion', 'driver']
  test('faults-' + kind, faults, args: kind, kwargs: fake_test + {'timeout': 600})
endforeach
