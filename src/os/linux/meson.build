system_sources += files(
  'capacity.c',
  'condition.c',
  'descriptors.c',
  'driver_choice.c',
  'icd_loader.c',
  'library.c',
  'loaded.c',
  'machine.c',
  'needed_libraries.c',
  'posix_support.c',
  'search.c',
  'vendor_files.c',
)
is_glibc = cc.has_header_symbol('features.h', '__GLIBC__')
system_sources += files(is_glibc ? 'thread_exit_glibc.c' : 'thread_exit_musl.c')
supervisor_sources += files('forked_compiler.c')
testing_sources += files('testing/denial.c', 'testing/relatives.c')
testing_sources += files('testing/relatives.c')
testing_sources += files('testing/machine_faults.c', 'testing/rights.c', 'testing/usage.c')
wrapped_calls += ['sched_getaffinity', 'sysconf']
command_sources += files(
  'command.c',
  'heap.c',
  'process_status.c',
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
