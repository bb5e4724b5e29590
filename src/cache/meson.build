library_sources += files(
  'cache.c',
  'lock.c',
  'lock_file.c',
  'maintain.c',
  'memory.c',
  'record.c',
)
