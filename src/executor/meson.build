library_sources += files(
  'execute.c',
  'find_worker.c',
  'local.c',
  'protocol.c',
  'worker.c',
)
