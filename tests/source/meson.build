source_tests = {
  'cases': [],
  'trees': ['header.c', 'tree.c'],
}
foreach name, more : source_tests
  program = executable(
    'test-source-' + name,
    ['test_@0@.c'.format(name), 'meaning.c'] + more,
    dependencies: [clkiln_dep, support_dep],
  )
  test('source-' + name, program, kwargs: fake_test + {'timeout': 600})
endforeach

foreach name, kind : {
  'denied': driver_test,
  'predefined': driver_test,
  'stack': fake_test,
  'verbatim': driver_test,
  'verbatim_keys': fake_test,
}
  program = executable(
    'test-source-' + name,
    'test_@0@.c'.format(name),
    dependencies: [clkiln_dep, support_dep, threads],
    link_with: fixture_library,
  )
  test('source-' + name, program, kwargs: kind)
endforeach
