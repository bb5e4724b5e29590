# POSIX with the BSD calls that every Unix has, such as flock(), and none of GNU's.
portable_sources += files(
  'cause.c',
  'clock.c',
  'descriptor.c',
  'directory.c',
  'file.c',
  'lock_file.c',
  'path.c',
  'process.c',
  'scratch.c',
  'symbols.c',
  'text.c',
  'thread.c',
)
mpi_os_sources = files('cause.c', 'clock.c')
