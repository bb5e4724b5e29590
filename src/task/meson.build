library_sources += files(
  'artifact.c',
  'key.c',
  'survey.c',
  'task.c',
)
