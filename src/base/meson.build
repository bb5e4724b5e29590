# libclkiln-mpi uses the first too, and the clkiln command all of these.
error_source = files('error.c')
command_base_sources = error_source + files(
  'arena.c',
  'codec.c',
  'files.c',
  'hash.c',
  'journal.c',
  'journal_format.c',
  'map.c',
  'paths.c',
  'resources.c',
  'text.c',
  'wire.c',
)

library_sources += command_base_sources + files(
  'driver_variables.c',
  'environment.c',
  'logger.c',
)
