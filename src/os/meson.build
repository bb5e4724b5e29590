library_sources += files(
  'character.c',
  'linux/character.c',
  'linux/exit.c',
  'linux/folder.c',
)
