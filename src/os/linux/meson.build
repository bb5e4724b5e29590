system_sources += files(
  'capacity.c',
  'character.c',
  'condition.c',
  'driver_choice.c',
  'environment.c',
  'exit.c',
  'folder.c',
  'icd_loader.c',
  'library.c',
  'loaded.c',
  'machine.c',
  'needed_libraries.c',
  'posix_support.c',
  'remove_tree.c',
  'search.c',
  'vendor_files.c',
)
supervisor_sources += files('supervisor.c')
command_sources += files(
  'command.c',
  'console.c',
  'heap.c',
  'output_file.c',
  'process_status.c',
  'stop_signal.c',
  'witness.c',
)

portable_args = ['-D_DEFAULT_SOURCE']
origin = '$ORIGIN'
link_settings = {}
foreach name, folder : {'library': '.', 'layer': 'layer', 'mpi': 'mpi'}
  script = meson.project_source_root() / 'src' / folder / 'exports.map'
  arguments = ['-Wl,--version-script=' + script]
  if name == 'layer'
    arguments += ['-Wl,--as-needed', '-Wl,-z,nodelete']
  endif
  link_settings += {name: {'link_args': arguments, 'link_depends': script}}
endforeach
