shim_args = [
  '-DSHIM_TESTS="@0@"'.format(meson.current_source_dir()),
  '-DKERNEL_HEADERS="@0@"'.format(meson.project_source_root() / 'cl'),
]

shim_tests = {}
foreach name, kind : {'rewrite': unit_test, 'revision': unit_test,
                      'compile': long_driver_test, 'values': long_driver_test}
  program = executable(
    'test-shim-' + name,
    'test_@0@.c'.format(name),
    c_args: shim_args,
    dependencies: [clkiln_internal_dep, support_dep],
  )
  test('shim-' + name, program, kwargs: kind)
  shim_tests += {name: program}
endforeach
