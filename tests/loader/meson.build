test_loader = executable(
  'test-loader',
  ['test_loader.c', '../cli/harness.c'],
  c_args: cli_test_arguments,
  dependencies: cli_test_dependencies,
)
with_loader = find_program('with-loader')
loader_dir = meson.current_build_dir()
test(
  'loader',
  with_loader,
  args: [loader_dir, fake_icd.full_path() + ':libpocl.so.2', test_loader],
  kwargs: driver_test + {'suite': 'real'},
)
