# The scripts build this too; here it meets the warnings and the linter.
executable('install-client', 'client/client.c', c_args: strict_warnings, dependencies: clkiln_dep)

foreach name : ['archive', 'git', 'wrap', 'subproject']
  test(
    'install-' + name,
    with_driver,
    args: ['real', find_program('check').full_path(), name],
    env: is_variable('mpi_env') ? mpi_env : {},
    suite: 'install',
    timeout: 900,
  )
endforeach
