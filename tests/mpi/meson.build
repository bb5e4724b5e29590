mpirun = find_program('mpirun', required: get_option('mpi'))
if not mpirun.found()
  subdir_done()
endif

# Many ranks on a few cores of one host, through shared memory, and as root in a container too.
mpi_env = environment(sanitizer_options + {
  'HWLOC_COMPONENTS': '-gl,-opencl',
  'HYDRA_IFACE': 'lo',
  'HYDRA_LAUNCHER': 'fork',
  'OMPI_ALLOW_RUN_AS_ROOT': '1',
  'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_btl': 'self,vader',
  'OMPI_MCA_btl_vader_single_copy_mechanism': 'none',
  'OMPI_MCA_hwloc_base_binding_policy': 'none',
  'OMPI_MCA_mpi_yield_when_idle': '1',
  'OMPI_MCA_oob_tcp_if_include': 'lo',
  'OMPI_MCA_plm': 'isolated',
  'OMPI_MCA_pml': 'ob1',
  'OMPI_MCA_rmaps_base_oversubscribe': '1',
  'PRTE_MCA_hwloc_default_binding_policy': 'none',
  'PRTE_MCA_rmaps_default_mapping_policy': ':oversubscribe',
  'UCX_TLS': 'self,sm',
  # The ranks check for leaks themselves, before Open MPI makes its own.
  'ASAN_OPTIONS': 'use_sigaltstack=0:intercept_tls_get_addr=0:leak_check_at_exit=0',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(driver_leaks),
})
mpi_test = {'suite': 'mpi', 'env': mpi_env, 'depends': test_depends, 'timeout': 120}

ranks_dep = declare_dependency(
  dependencies: [mpi, support_dep],
  link_with: static_library('ranks', 'ranks.c', dependencies: [mpi, support_dep]),
)
# For tests that link the library's inside.
inner_ranks_dep = declare_dependency(
  dependencies: [ranks_dep, clkiln_internal_dep],
  sources: mpi_sources,
)

mpi_tests = {
  'sharing': [16, {'dependencies': [ranks_dep, clkiln_mpi_dep]}],
  'failures': [6, {'dependencies': [ranks_dep, clkiln_mpi_dep]}],
  'folders': [5, {'dependencies': [ranks_dep, clkiln_mpi_dep]}],
  'link': [4, {'dependencies': [ranks_dep, clkiln_mpi_dep]}],
  'driver': [3, {'dependencies': [ranks_dep, clkiln_mpi_dep]}],
  # mpirun puts its own folder first in LD_LIBRARY_PATH, and the real libcuda may be there.
  'cuda': [4, {'dependencies': [inner_ranks_dep, cuda_support_dep, fake_cuda_dep],
               'link_args': '-Wl,--disable-new-dtags'}],
  'memory': [5, {'dependencies': inner_ranks_dep,
                 'link_args': '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'}],
}
foreach name, how : mpi_tests
  program = executable('test-mpi-' + name, 'test_@0@.c'.format(name), kwargs: how[1])
  test('mpi-' + name, mpirun, args: ['-np', how[0].to_string(), program],
       kwargs: mpi_test + (name == 'memory' ? {'suite': ['mpi', 'long']} : {}))
endforeach

example_dir = meson.project_source_root() / 'docs/examples/cluster'
example = executable(
  'squares',
  example_dir / 'squares.c',
  c_args: strict_warnings,
  dependencies: clkiln_mpi_dep,
)
test(
  'mpi-example',
  with_driver,
  args: ['real', find_program('check-example').full_path(), mpirun.full_path(), example.full_path(),
         example_dir],
  kwargs: mpi_test + {'depends': test_depends + [example]},
)
