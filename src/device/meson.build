library_sources += files(
  'choices.c',
  'profile.c',
  'select.c',
  'vendors.c',
)
