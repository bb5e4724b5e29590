system_sources += files(
  'capacity.c',
  'condition.c',
  'descriptors.c',
  'driver_choice.c',
  'dynamic_section.c',
  'icd_loader.c',
  'library.c',
  'loaded.c',
  'posix_support.c',
  'search.c',
  'seed.c',
  'vendor_files.c',
)
is_glibc = cc.has_header_symbol('features.h', '__GLIBC__')
foreach part : ['allocator', 'search_path', 'thread_exit']
  system_sources += files(part + (is_glibc ? '_glibc.c' : '_musl.c'))
endforeach
spawn_can_close = cc.has_header_symbol('spawn.h', 'posix_spawn_file_actions_addclosefrom_np',
                                       args: '-D_GNU_SOURCE')
system_sources += files(spawn_can_close ? 'closing_by_range.c' : 'closing_by_list.c')
if host_machine.cpu_family() == 'x86_64'
  system_sources += files('cpu_x86.c', '../x86/cpuid.c')
else
  system_sources += files('cpu_hwcap.c')
endif
supervisor_sources += files('forked_compiler.c')
testing_sources += files('testing/denial.c', 'testing/relatives.c')
testing_sources += files('testing/machine_faults.c', 'testing/rights.c', 'testing/usage.c')
wrapped_calls += ['sched_getaffinity', 'sysconf']
command_sources += files(
  'command.c',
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
