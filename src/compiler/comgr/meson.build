library_sources += files('compiler.c')
