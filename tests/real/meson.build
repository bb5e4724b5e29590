# Other projects' kernels, fetched when the suite runs.
workloads = {
  # the variable for the root, programs, kernels
  'gromacs': ['GMX_OCL_FILE_PATH', '9', '64'],
  'python': ['CLKILN_FILE_PATH', '19', '48'],
}
check_workload = find_program('check')
foreach name, expected : workloads
  test(
    'real-' + name,
    check_workload,
    args: [with_driver, cli, meson.current_build_dir(), name] + expected,
    depends: test_depends,
    env: driver_env,
    suite: 'real',
    timeout: 900,
  )
endforeach
test(
  'real-gromacs-as-cuda',
  find_program('check-as-cuda'),
  args: [cli, meson.current_build_dir()],
  depends: test_depends,
  suite: 'real',
  timeout: 900,
)
test(
  'shim-oldest-nvrtc',
  find_program('with-nvrtc'),
  args: [meson.current_build_dir(), cli, shim_tests['compile']],
  kwargs: driver_test + {'suite': 'real'},
)
test(
  'intel-gromacs',
  with_neo,
  args: [neo_dir, check_workload.full_path(), with_driver, cli, meson.current_build_dir(), 'gromacs']
    + workloads['gromacs'],
  kwargs: intel_test,
)
