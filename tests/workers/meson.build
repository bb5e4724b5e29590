foreach name : ['background', 'batch', 'capacity', 'fallbacks', 'isolation', 'pocl']
  test('workers-' + name,
       executable('test-workers-' + name, 'test_@0@.c'.format(name),
                  dependencies: cache_fixture_dep),
       kwargs: name == 'pocl' ? driver_test : fake_test)
endforeach
