library_sources += files(
  'cache.c',
  'key.c',
  'lock.c',
  'maintain.c',
  'record.c',
)
