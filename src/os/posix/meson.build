# POSIX with the BSD calls that every Unix has, such as flock(), and none of GNU's.
portable_sources += files(
  'cause.c',
  'clock.c',
  'descriptor.c',
  'directory.c',
  'environment.c',
  'exit.c',
  'file.c',
  'folder.c',
  'lock_file.c',
  'path.c',
  'process.c',
  'remove_tree.c',
  'scratch.c',
  'spelling.c',
  'stream.c',
  'symbols.c',
  'thread.c',
)
supervisor_sources += files('compiler_process.c', 'supervisor.c')
command_sources += files('command_process.c', 'console.c', 'output_file.c', 'stop_signal.c')
mpi_os_sources = files('cause.c', 'clock.c')
testing_sources += files('testing/files.c', 'testing/processes.c', 'testing/variables.c')
testing_sources += files('testing/console.c', 'testing/copy.c', 'testing/stack.c')
testing_sources += files('testing/driver.c', 'testing/faults.c', 'testing/locale.c', 'testing/tool.c')
wrapped_calls += ['close', 'flock', 'geteuid', 'kiln_open_at', 'kiln_set_file_lock',
                  'kiln_visit_directory', 'renameat', 'unlink', 'unlinkat', 'write']
system_sources += files('loaded_code.c')

# Linux has better versions of these. tests/generic/ runs them there all the same.
generic_sources = {
  'library': files('generic/descriptors.c'),
  'supervisor': files('generic/spawned_compiler.c'),
  'command': files('generic/command.c'),
}
