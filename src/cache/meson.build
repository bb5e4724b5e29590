library_sources += files(
  'cache.c',
  'lock.c',
  'maintain.c',
  'record.c',
  'store.c',
)
