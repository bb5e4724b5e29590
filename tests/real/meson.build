# Other projects' kernels, fetched when the suite runs.
workloads = {
  # the variable for the root, programs, kernels
  'gromacs': ['GMX_OCL_FILE_PATH', '9', '64'],
  'python': ['CLKILN_FILE_PATH', '19', '48'],
}
foreach name, expected : workloads
  test(
    'real-' + name,
    find_program('check'),
    args: [with_driver, cli, meson.current_build_dir(), name] + expected,
    depends: test_depends,
    env: driver_env,
    suite: 'real',
    timeout: 900,
  )
endforeach
