library_sources += files(
  'cache.c',
  'lock.c',
  'maintain.c',
  'memory.c',
  'record.c',
  'store.c',
)
