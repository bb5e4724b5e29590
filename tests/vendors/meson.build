# The vendors' compilers that need no GPU, and clangd. They are fetched into `packages_dir` when a
# test runs; that folder has Intel's driver already.
vendors_test = driver_test + {'suite': 'vendors', 'timeout': 900}
fetch_package = find_program('../real/fetch')
packages_dir = neo_dir

subdir('amd')
subdir('intel')
subdir('cli')
subdir('clangd')
