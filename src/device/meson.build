library_sources += files(
  'choices.c',
  'profile.c',
  'select.c',
  'variables.c',
  'vendors.c',
)
