support_library = static_library(
  'test-support',
  'driver.c',
  'fake.c',
  'files.c',
  'opencl.c',
  'process.c',
  'random.c',
  'resources.c',
  'scratch.c',
  'text.c',
  'tool.c',
  'trees.c',
  'variables.c',
  c_args: strict_warnings + plain_c_args + ['-DFAKE_ICD_LIBRARY="@0@"'.format(fake_icd.full_path())],
  dependencies: [cmocka, opencl, os_testing_dep],
  include_directories: [public_include, test_include],
)
support_dep = declare_dependency(
  dependencies: [cmocka, opencl, os_testing_dep, program_dep],
  include_directories: [public_include, test_include],
  link_with: support_library,
)

# For test scripts. They start in a scratch folder, so give them absolute paths.
with_driver = executable('with-driver', 'with_driver.c', dependencies: support_dep)
