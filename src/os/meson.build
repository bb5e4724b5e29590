# The headers here are the interface. Each system has a folder, and those like Unix share posix/.
if host_machine.system() != 'linux'
  error('src/os has no folder for ' + host_machine.system())
endif

os_settings = {
  'dependencies': [threads, xxhash],
  'gnu_symbol_visibility': 'hidden',
  'include_directories': private_include,
  'pic': true,
}

# POSIX with the BSD calls that every Unix has, such as flock(), and none of GNU's.
posix_library = static_library(
  'clkiln-posix',
  'character.c',
  'posix/cause.c',
  'posix/clock.c',
  'posix/descriptor.c',
  'posix/directory.c',
  'posix/file.c',
  'posix/lock_file.c',
  'posix/path.c',
  'posix/process.c',
  'posix/scratch.c',
  'posix/symbols.c',
  'posix/text.c',
  'posix/thread.c',
  c_args: strict_warnings + plain_c_args + ['-D_DEFAULT_SOURCE'],
  kwargs: os_settings,
)

os_library = static_library(
  'clkiln-os',
  'linux/capacity.c',
  'linux/character.c',
  'linux/condition.c',
  'linux/driver_choice.c',
  'linux/environment.c',
  'linux/exit.c',
  'linux/folder.c',
  'linux/icd_loader.c',
  'linux/library.c',
  'linux/loaded.c',
  'linux/machine.c',
  'linux/needed_libraries.c',
  'linux/posix_support.c',
  'linux/remove_tree.c',
  'linux/search.c',
  'linux/vendor_files.c',
  c_args: strict_warnings,
  objects: posix_library.extract_all_objects(recursive: false),
  kwargs: os_settings,
)

supervisor_library = static_library(
  'clkiln-supervisor',
  'linux/supervisor.c',
  c_args: strict_warnings,
  kwargs: os_settings,
)

# What only the clkiln command needs.
command_os_library = static_library(
  'clkiln-command-os',
  'linux/command.c',
  'linux/console.c',
  'linux/heap.c',
  'linux/output_file.c',
  'linux/process_status.c',
  'linux/stop_signal.c',
  'linux/witness.c',
  c_args: strict_warnings,
  kwargs: os_settings,
)

# For a program that links the shared library, which does not export these functions.
os_dep = declare_dependency(
  dependencies: threads,
  include_directories: private_include,
  link_with: os_library,
)
mpi_os_objects = posix_library.extract_objects('posix/cause.c', 'posix/clock.c')
