portable_args = []
portable_sources += files('cause.c', 'clock.c')
system_sources += files(
  '../x86/cpuid.c',
  'capacity.c',
  'channel.c',
  'directory.c',
  'environment.c',
  'exit.c',
  'file.c',
  'folder.c',
  'handle.c',
  'icd_loader.c',
  'library.c',
  'loaded.c',
  'lock_file.c',
  'machine.c',
  'module.c',
  'names.c',
  'needed_libraries.c',
  'path.c',
  'process.c',
  'remove_tree.c',
  'scratch.c',
  'search_path.c',
  'security.c',
  'spawn.c',
  'spelling.c',
  'status.c',
  'stream.c',
  'symbols.c',
  'system_opencl.c',
  'thread.c',
  'user.c',
  'vendor_files.c',
  'wide.c',
  'wide_path.c',
)
supervisor_sources += files('supervisor.c')
command_sources += files('command.c', 'console.c', 'find_command.c', 'heap.c', 'stop_signal.c')
command_sources += files('loader_path.c', 'output_file.c')
mpi_os_sources = files('cause.c', 'clock.c')
system_libraries += cc.find_library('ntdll')

origin = ''
# The compiler's own run-time libraries are linked in, so that a user needs none of its DLLs.
self_contained = ['-static']
link_settings = {}
foreach name, folder : {'library': '.', 'layer': 'layer', 'mpi': 'mpi'}
  script = meson.project_source_root() / 'src' / folder / 'exports.map'
  link_settings += {name: {
    'link_args': self_contained + ['-Wl,--export-all-symbols', '-Wl,--version-script=' + script],
    'link_depends': script,
    'name_prefix': '',
    'soversion': '',
  }}
endforeach

program_dep = declare_dependency(
  include_directories: private_include,
  # A compiler may run on the first thread, and needs as deep a stack there as on the others.
  link_args: self_contained + ['-municode', '-Wl,--stack,@0@'.format(8 * 1024 * 1024)],
  sources: [
    files('entry.c'),
    import('windows').compile_resources('program.rc', depend_files: 'program.manifest',
                                        include_directories: include_directories('.')),
  ],
)

testing_sources += files('testing/faults.c', 'testing/machine_faults.c', 'testing/rights.c',
                         'testing/usage.c')
wrapped_calls += ['NtCreateFile', 'NtSetInformationFile', 'kiln_next_entry']
foreach name : ['CloseHandle', 'GetActiveProcessorCount', 'GetKernelObjectSecurity',
                'GetProcessAffinityMask', 'GlobalMemoryStatusEx', 'LockFileEx', 'WriteFile']
  wrapped_calls += '__imp_' + name
endforeach
testing_sources += files(
  'find_command.c',
  'testing/access.c',
  'testing/console.c',
  'testing/copy.c',
  'testing/denial.c',
  'testing/files.c',
  'testing/processes.c',
  'testing/relatives.c',
  'testing/stack.c',
  'testing/temporary.c',
  'testing/tool.c',
  'testing/variables.c',
)
testing_loader_sources = files('testing/opencl_loader.c')

oddities_dep = declare_dependency(
  link_args: '-Wl,--wrap=__imp_GetFileInformationByHandleEx,--wrap=__imp_GetKernelObjectSecurity,'
             + '--wrap=__imp_GetEnvironmentStringsW,--wrap=__imp_Sleep,'
             + '--wrap=__imp_GetVolumeInformationByHandleW,--wrap=NtQueryVolumeInformationFile,'
             + '--wrap=kiln_open_at',
  sources: files('testing/oddities.c'),
)
