worker_tests = {
  'background': fake_test,
  'batch': fake_test,
  'capacity': fake_test,
  'fallbacks': fake_test,
  'host': fake_test,
  'isolation': fake_test,
  'link': fake_test + {'suite': ['fake', 'threads']},
  'missing_files': driver_test,
  'pocl': driver_test,
  'pocl_cache': driver_test,
}
foreach name, kind : worker_tests
  test('workers-' + name,
       executable('test-workers-' + name, 'test_@0@.c'.format(name),
                  dependencies: cache_fixture_dep),
       kwargs: kind)
endforeach
