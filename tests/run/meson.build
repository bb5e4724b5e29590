run_fixture_dep = declare_dependency(
  link_with: static_library('run-fixture', 'fixture.c', dependencies: [clkiln_dep, support_dep]),
  dependencies: [clkiln_dep, support_dep],
)
run_kernel_dirs = [
  '-DKERNEL_DIR="@0@"'.format(meson.current_source_dir() / 'kernels'),
  '-DDEMO_KERNEL_DIR="@0@"'.format(demo_kernel_dir),
]

test_run = executable(
  'test-run',
  ['algorithms.c', 'buffers.c', 'launches.c', 'main.c'],
  c_args: run_kernel_dirs,
  dependencies: [run_fixture_dep, demo_reference],
)
test('run-opencl', test_run, args: 'opencl', kwargs: driver_test)
test('run-cuda', test_run, args: 'cuda', kwargs: driver_test)

test_run_fake_cuda = executable(
  'test-run-fake-cuda',
  ['buffers.c', 'test_fake_cuda.c'],
  c_args: run_kernel_dirs,
  dependencies: [run_fixture_dep, fake_cuda_dep],
)
test('run-fake-cuda', test_run_fake_cuda, kwargs: fake_test)

test_run_fake_opencl = executable(
  'test-run-fake-opencl',
  'test_fake_opencl.c',
  c_args: run_kernel_dirs,
  dependencies: run_fixture_dep,
)
test('run-fake-opencl', test_run_fake_opencl, kwargs: fake_test)

if host_machine.system() == 'windows'
  subdir_done() # The demo's script needs a shell.
endif

# A suite of its own, as it would take minutes on a simulator.
test(
  'demo',
  with_driver,
  args: ['real', demo_script.full_path(), demo.full_path()],
  depends: test_depends + [demo],
  env: driver_env,
  suite: 'demo',
  timeout: 300,
)
