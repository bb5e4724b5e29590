# The headers here are the interface. Each system has a folder, and those like Unix share posix/.
system_folders = {
  'darwin': ['posix', 'darwin'],
  'linux': ['posix', 'linux'],
  'windows': ['windows'],
}
if host_machine.system() not in system_folders
  error('src/os has no folder for ' + host_machine.system())
endif

# The folders add to these lists. Portable sources see only the declarations that `portable_args`
# asks for. The last two are for the worker and for the clkiln command alone.
portable_sources = files(
  'character.c',
  'shared/cause.c',
  'shared/exit.c',
  'shared/scratch.c',
  'shared/scratch_sweep.c',
  'text/columns.c',
  'text/encoding.c',
  'text/letter_case.c',
  'text/number.c',
  'text/pattern.c',
)
if host_machine.system() != 'linux'
  portable_sources += files('text/search.c')
endif
has_layer = host_machine.system() != 'darwin'
if host_machine.system() == 'linux'
  portable_sources += files('installable_opencl.c')
endif
system_libraries = []
system_sources = []
supervisor_sources = []
command_sources = []
self_contained = [] # linker arguments that keep the compiler's own libraries inside a file
program_dep = declare_dependency() # how an executable gets to main(), with UTF-8 arguments
testing_sources = files('testing.c', 'testing_faults.c') # for os/testing*.h; the tests build them
wrapped_calls = [] # what os/testing_faults.h comes between
# They also set `mpi_os_sources`, `origin` (a file's own folder, in an rpath) and `link_settings`
# (keyword arguments for linking each shared library).
foreach folder : system_folders[host_machine.system()]
  subdir(folder)
endforeach
# Whatever holds these objects links `threads`.
threads = declare_dependency(dependencies: [threads] + system_libraries)

os_settings = {
  'dependencies': [threads, xxhash],
  'gnu_symbol_visibility': 'hidden',
  'include_directories': private_include,
  'pic': true,
}

portable_library = static_library(
  'clkiln-portable',
  portable_sources,
  c_args: strict_warnings + plain_c_args + portable_args,
  kwargs: os_settings,
)
os_library = static_library(
  'clkiln-os',
  system_sources,
  c_args: strict_warnings,
  objects: portable_library.extract_all_objects(recursive: false),
  kwargs: os_settings,
)
supervisor_library = static_library(
  'clkiln-supervisor',
  supervisor_sources,
  c_args: strict_warnings,
  kwargs: os_settings,
)
command_os_library = static_library(
  'clkiln-command-os',
  command_sources,
  c_args: strict_warnings,
  kwargs: os_settings,
)

# For a program that links the shared library, which does not export these functions.
os_dep = declare_dependency(
  dependencies: threads,
  include_directories: private_include,
  link_with: os_library,
)
mpi_os_objects = portable_library.extract_objects(files('shared/cause.c') + mpi_os_sources)
