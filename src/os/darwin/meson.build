system_sources += files(
  'access_list.c',
  'condition.c',
  'icd_loader.c',
  'library.c',
  'machine.c',
  'posix_support.c',
  'vendor_files.c',
)
portable_sources += generic_sources['library']
supervisor_sources += generic_sources['supervisor']
command_sources += generic_sources['command'] + files('heap.c')

# stat(2) has other names for the times.
portable_args = ['-Dst_mtim=st_mtimespec', '-Dst_ctim=st_ctimespec']
origin = '@loader_path'
# Mach-O has no versions of symbols, and their visibility says which are exported.
link_settings = {'library': {}, 'mpi': {}}
