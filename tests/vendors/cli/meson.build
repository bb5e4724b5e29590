test(
  'vendors-cli',
  executable(
    'test-vendors-cli',
    ['test_archs.c', '../../cli/harness.c'],
    c_args: cli_test_arguments,
    dependencies: cli_test_dependencies,
  ),
  args: [fetch_package.full_path(), packages_dir],
  kwargs: vendors_test,
)
