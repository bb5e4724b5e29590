text_test = executable('test-text', 'test_text.c', dependencies: [cmocka, os_dep])
test('text', text_test, kwargs: unit_test)

if host_machine.system() == 'windows'
  test('text-locale', text_test, args: 'German', kwargs: unit_test)
elif cc.has_header_symbol('fnmatch.h', 'FNM_EXTMATCH', args: '-D_GNU_SOURCE')
  locale = custom_target(output: 'separator', command: [find_program('make-locale'), '@OUTPUT@'],
                         build_by_default: true)
  test('text-locale', text_test, args: 'separator', depends: locale,
       kwargs: unit_test + {'env': sanitizer_options + {'LOCPATH': meson.current_build_dir()}})
  test('text-glibc',
       executable('test-text-glibc', 'test_pattern_glibc.c', dependencies: [os_dep, support_dep]),
       kwargs: unit_test)
  # The searches of the other systems take the place of the library's.
  test('text-plain-search',
       executable('test-text-plain-search', 'test_text.c', '../../src/os/text/search.c',
                  dependencies: [cmocka, os_dep]),
       kwargs: unit_test)
endif
