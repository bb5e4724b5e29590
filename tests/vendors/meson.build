# The vendors' compilers that need no GPU, and clangd. They are fetched into `packages_dir` when a
# test runs; that folder has Intel's driver already.
vendors_test = driver_test + {'suite': 'vendors', 'timeout': 900}
fetch_package = find_program('../real/fetch')
packages_dir = neo_dir

linked_with_llvm = shared_library(
  'linked-with-llvm',
  'linked.c',
  c_args: '-DUSES_OTHER',
  link_with: shared_library('LLVM-test', 'linked.c', gnu_symbol_visibility: 'default'),
)
test(
  'vendors-finding',
  executable(
    'test-vendors-finding',
    'test_finding.c',
    c_args: '-DLINKED_WITH_LLVM="@0@"'.format(linked_with_llvm.full_path()),
    dependencies: [clkiln_internal_dep, support_dep],
  ),
  kwargs: unit_test + {'depends': linked_with_llvm},
)

subdir('amd')
subdir('intel')
subdir('cli')
subdir('clangd')
