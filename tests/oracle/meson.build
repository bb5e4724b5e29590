# The public API and the shared library only, so that these also run against another release.
oracle_needs = [clkiln_dep, support_dep, cc.find_library('m')]
oracle_dep = declare_dependency(
  dependencies: oracle_needs,
  link_with: static_library(
    'oracle',
    'defines.c',
    'disagreement.c',
    'nvrtc.c',
    'opencl.c',
    'program.c',
    'promises.c',
    'request.c',
    'rounds.c',
    'routes.c',
    'scene.c',
    c_args: strict_warnings,
    dependencies: oracle_needs,
  ),
)

foreach name : ['opencl', 'nvrtc']
  program = executable('test-oracle-' + name, 'test_@0@.c'.format(name), dependencies: oracle_dep)
  test('oracle-' + name, program, kwargs: driver_test)
  if name == 'opencl'
    test('oracle-linked', program, args: 'linked', kwargs: driver_test)
  endif
endforeach

if is_variable('served_dep')
  test('oracle-layer',
       executable('test-oracle-layer', 'test_layer.c', dependencies: [oracle_dep, served_dep]),
       kwargs: driver_test + {'depends': served_depends})
endif

if is_variable('ranks_dep')
  program = executable('test-oracle-mpi', 'test_mpi.c',
                       dependencies: [oracle_dep, ranks_dep, clkiln_mpi_dep])
  test('oracle-mpi', mpirun, args: ['-np', '2', program], kwargs: mpi_test)
endif
