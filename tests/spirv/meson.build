# These make their modules with clang-15, llvm-spirv-15 and spirv-as, and fetch their drivers.
with_modules = find_program('with-modules')
spirv_test = driver_test + {'suite': 'spirv', 'timeout': 900}

test(
  'spirv-reading',
  with_modules,
  args: ['same', '', executable('test-spirv-reading', 'test_reading.c',
                                dependencies: [clkiln_internal_dep, support_dep])],
  kwargs: spirv_test,
)

test_spirv = executable('test-spirv-driver', 'test_driver.c', dependencies: [clkiln_dep, support_dep])
foreach driver : ['pocl7', 'intel_cpu']
  test('spirv-' + driver, with_modules, args: [driver, neo_dir, test_spirv], kwargs: spirv_test)
endforeach
spirv_example = executable('example-spirv', '../../docs/examples/spirv/heat.c',
                           c_args: strict_warnings, dependencies: clkiln_dep)
test('example-spirv', with_modules,
     args: ['pocl7', neo_dir, with_driver, 'real', 'sh', '-c', 'CLKILN_FILE_PATH=$SPIRV_MODULES "$0"',
            spirv_example.full_path()],
     kwargs: spirv_test + {'depends': test_depends + [spirv_example]})
if jansson.found()
  test_spirv_cli = executable(
    'test-spirv-cli',
    ['test_command.c', '../cli/harness.c'],
    c_args: cli_test_arguments + [
      '-DFETCH="@0@"'.format(fetch_package.full_path()),
      '-DLIBRARY_DIRECTORY="@0@"'.format(meson.project_build_root() / 'src'),
    ],
    dependencies: cli_test_dependencies,
  )
  test('spirv-cli', with_modules, args: ['intel_cpu', neo_dir, test_spirv_cli, neo_dir],
       kwargs: spirv_test)
endif
if mpi.found() and mpirun.found()
  test_spirv_mpi = executable('test-spirv-mpi', 'test_ranks.c',
                              dependencies: [ranks_dep, clkiln_mpi_dep])
  test('spirv-mpi', with_modules,
       args: ['intel_cpu', neo_dir, mpirun.full_path(), '-np', '2', test_spirv_mpi],
       kwargs: spirv_test + {'env': mpi_env})
endif
test('intel-spirv', with_neo, args: [neo_dir, with_modules.full_path(), 'same', '', test_spirv],
     kwargs: intel_test)
