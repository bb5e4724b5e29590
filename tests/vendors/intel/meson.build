with_ocloc = find_program('with-ocloc')
test_ocloc = executable('test_ocloc', 'test_ocloc.c', dependencies: [clkiln_dep, support_dep])
test('ocloc', with_ocloc, args: [packages_dir, test_ocloc], kwargs: vendors_test)

test_like_neo = executable('test_like_neo', 'test_like_neo.c', dependencies: [clkiln_dep, support_dep])
# One of each row in the table of families. The driver needs the size of the newer ones.
big_gpu = ['HardwareInfoOverride=8x4x16']
intel_families = [
  # architecture, the driver's variables, the test's further arguments
  ['bdw', [], ['briefly']],
  ['skl', [], []],
  ['glk', [], []],
  ['icllp', [], ['briefly']],
  ['ehl', [], ['briefly']],
  ['tgllp', [], ['briefly']],
  ['dg2', big_gpu, []],
  ['pvc', big_gpu, []],
]
foreach each : intel_families
  test(
    'ocloc-like-neo-' + each[0],
    find_program('env'),
    args: each[1] + ['ProductFamilyOverride=' + each[0], with_neo.full_path(), packages_dir]
      + [test_like_neo, each[0]] + each[2],
    kwargs: vendors_test,
  )
endforeach

test(
  'ocloc-gromacs',
  with_ocloc,
  args: [packages_dir, find_program('check-gromacs').full_path(), cli, packages_dir],
  kwargs: vendors_test,
)

test_zebin = executable('test_zebin', 'test_zebin.c', dependencies: [clkiln_internal_dep, support_dep])
test('ocloc-zebin', with_ocloc, args: [packages_dir, test_zebin], kwargs: vendors_test)
