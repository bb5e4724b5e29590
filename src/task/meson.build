library_sources += files(
  'artifact.c',
  'key.c',
  'task.c',
)
