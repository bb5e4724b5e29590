library_sources += files(
  'linux/exit.c',
  'linux/folder.c',
)
