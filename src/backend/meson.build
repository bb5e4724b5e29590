library_sources += files(
  'device.c',
  'unit.c',
)
