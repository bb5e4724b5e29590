library_sources += files(
  'execute.c',
  'find_worker.c',
  'local.c',
  'pool.c',
  'protocol.c',
)
