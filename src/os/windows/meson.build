portable_args = []
system_sources += files(
  'capacity.c',
  'channel.c',
  'exit.c',
  'icd_loader.c',
  'library.c',
  'loaded.c',
  'machine.c',
  'module.c',
  'needed_libraries.c',
  'process.c',
  'search_path.c',
  'spawn.c',
  'symbols.c',
  'trusted_owner.c',
  'vendor_files.c',
)
supervisor_sources += files('supervisor.c')
command_sources += files('command.c', 'console.c', 'find_command.c', 'heap.c', 'stop_signal.c')
mpi_os_sources = []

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
  link_args: self_contained + ['-municode'],
  sources: [
    files('entry.c'),
    import('windows').compile_resources('program.rc', depend_files: 'program.manifest',
                                        include_directories: include_directories('.')),
  ],
)
