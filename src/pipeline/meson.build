library_sources += files(
  'background.c',
  'batch.c',
  'dump.c',
  'format.c',
  'handle.c',
  'history.c',
  'job.c',
  'local.c',
  'machine.c',
  'recipe.c',
  'recipe_task.c',
  'report.c',
)
