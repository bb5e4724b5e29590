test_prelude = executable(
  'test-prelude',
  'test_helpers.c',
  c_args: '-DKERNEL_DIR="@0@"'.format(meson.current_source_dir()),
  dependencies: [run_fixture_dep, libm],
)
test('prelude-opencl', test_prelude, args: 'opencl', kwargs: driver_test)
test('prelude-cuda', test_prelude, args: 'cuda', kwargs: driver_test)

test_prelude_text = executable(
  'test-prelude-text',
  'test_text.c',
  c_args: '-DPRELUDE_PATH="@0@"'.format(meson.project_source_root() / 'cl/clkiln/prelude.h'),
  dependencies: [clkiln_dep, support_dep],
)
test('prelude-text', test_prelude_text, kwargs: driver_test)
