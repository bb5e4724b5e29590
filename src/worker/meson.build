library_sources += files(
  'find.c',
  'protocol.c',
  'worker.c',
)
