examples = meson.project_source_root() / 'docs' / 'examples'
run_example = find_program('run-example')

foreach name : ['api', 'clblast', 'cuda', 'first', 'run']
  program = executable(name, examples / name + '.c', c_args: strict_warnings, dependencies: clkiln_dep)
  # The CUDA one needs NVRTC, and gets a stand-in for the GPU.
  cuda = name == 'cuda' ? [cli.full_path(), fake_cuda_library.full_path()] : []
  # Meson puts what a test depends on in LD_LIBRARY_PATH, where NVIDIA's OpenCL would find it.
  fake_gpu = name == 'cuda' ? [fake_cuda_library] : []
  test(
    'example-' + name,
    with_driver,
    args: ['real', run_example.full_path(), program.full_path(), examples / 'kernels'] + cuda,
    kwargs: driver_test + {'depends': test_depends + [program] + fake_gpu},
  )
endforeach

# The suite `install` builds this one with its own build files, and the Fortran one.
heat_kernels = custom_target(
  output: ['heat_kernels.c', 'heat_kernels.h'],
  depfile: 'heat_kernels.d',
  command: [
    cli, 'embed', '--name=heat_kernels', '--root', examples / 'embed/kernels', 'heat.cl',
    '--output=@OUTPUT0@', '--header=@OUTPUT1@', '--depfile=@DEPFILE@',
  ],
)
heat = executable(
  'heat',
  examples / 'embed/heat.c',
  heat_kernels,
  c_args: strict_warnings,
  dependencies: clkiln_dep,
)
test('example-embed', with_driver, args: ['real', heat.full_path()],
     kwargs: driver_test + {'depends': test_depends + [heat]})

# What the manual may quote: a test compiles and runs each of these.
quotable = []
foreach name : [
  'api.c',
  'clblast.c',
  'cluster/squares.c',
  'cluster/squares.cl',
  'cuda.c',
  'demo/kernels/nbody.cl',
  'demo/nbody.c',
  'embed/CMakeLists.txt',
  'embed/heat.c',
  'embed/meson.build',
  'first.c',
  'first.cpp',
  'first.f90',
  'kernels/heat.cu',
  'kernels/image.cl',
  'kernels/scale.cl',
  'kernels/update.cl',
  'run.c',
  'spirv/heat.c',
]
  quotable += files(examples / name)
endforeach
test('manual-excerpts', find_program('check-excerpts'),
     args: [meson.project_source_root(), quotable], kwargs: unit_test)
test('manual-links', find_program('check-links'), args: meson.project_source_root(), kwargs: unit_test)
