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
test('intel-spirv', with_neo, args: [neo_dir, with_modules.full_path(), 'same', '', test_spirv],
     kwargs: intel_test)
