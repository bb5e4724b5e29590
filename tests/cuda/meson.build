# These link the library's inside, so no worker lies beside them.
cuda_test_dep = declare_dependency(
  compile_args: '-DWORKER="@0@"'.format(worker.full_path()),
  dependencies: [clkiln_internal_dep, support_dep],
)
cuda_support_dep = declare_dependency(
  dependencies: cuda_test_dep,
  link_with: static_library('cuda-support', 'cuda_support.c', dependencies: cuda_test_dep),
)

test('cuda-parts', executable('test-cuda-parts', 'test_parts.c', dependencies: cuda_test_dep),
     kwargs: unit_test)
test('cuda-absent',
     executable('test-cuda-absent', 'test_absent.c', dependencies: cuda_support_dep,
                link_args: '-Wl,--wrap=access,--wrap=dlopen'),
     kwargs: fake_test)
test('cuda-nvrtc', executable('test-cuda-nvrtc', 'test_nvrtc.c', dependencies: cuda_support_dep),
     kwargs: fake_test)
test('cuda-macros', executable('test-cuda-macros', 'test_macros.c', dependencies: cuda_support_dep),
     kwargs: fake_test)
test('cuda-pch', executable('test-cuda-pch', 'test_pch.c', dependencies: cuda_support_dep),
     kwargs: fake_test)
test('cuda-overrides',
     executable('test-cuda-overrides', 'test_overrides.c', dependencies: cuda_support_dep),
     kwargs: fake_test)
test('cuda-standard',
     executable('test-cuda-standard', 'test_standard.c', dependencies: cuda_support_dep,
                c_args: '-DSHARED_SOURCE="@0@"'.format(meson.current_source_dir() / 'shared.cu')),
     kwargs: fake_test)
test('cuda-exit', executable('test-cuda-exit', 'test_exit.c', dependencies: cuda_support_dep),
     kwargs: fake_test)
test('cuda-modules',
     executable('test-cuda-modules', 'test_modules.c',
                dependencies: [cuda_support_dep, fake_cuda_dep]),
     kwargs: fake_test)
test('cuda-cubin',
     executable('test-cuda-cubin', 'test_cubin.c', dependencies: [cuda_test_dep, fake_cuda_dep],
                link_with: fake_assembler_library),
     kwargs: fake_test)
test('cuda-gpu', executable('test-cuda-gpu', 'test_gpu.c', dependencies: cuda_support_dep),
     kwargs: driver_test)
test('cuda-resources',
     executable('test-cuda-resources', 'test_resources.c', dependencies: cuda_support_dep),
     kwargs: fake_test)
test('cuda-gpu-resources',
     executable('test-cuda-gpu-resources', 'test_gpu_resources.c', dependencies: cuda_support_dep),
     kwargs: driver_test)
test('cuda-link', executable('test-cuda-link', 'test_link.c', dependencies: cuda_support_dep),
     kwargs: fake_test + {'env': driver_env})
test('cuda-gpu-link',
     executable('test-cuda-gpu-link', 'test_gpu_link.c', dependencies: cuda_support_dep),
     kwargs: driver_test)
test('cuda-declarations', find_program('check-declarations'), args: meson.project_source_root(),
     kwargs: unit_test)
