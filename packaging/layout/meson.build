# Where things are installed. Each part finds the others by a relative path, so that an
# installation can be moved.
bin_dir = get_option('bindir')
lib_dir = get_option('libdir')
data_dir = get_option('datadir') / 'clkiln'
shared_dir = lib_dir
worker_dir = get_option('libexecdir') / 'clkiln'
# Windows has no run path: a program finds the DLLs that lie beside it.
has_run_path = host_machine.system() != 'windows'
if not has_run_path
  shared_dir = bin_dir
  worker_dir = bin_dir
endif

routes = {
  'bin to shared': [bin_dir, shared_dir],
  'bin to worker': [bin_dir, worker_dir],
  'lib to bin': [lib_dir, bin_dir],
  'lib to data': [lib_dir, data_dir],
  'lib to include': [lib_dir, get_option('includedir')],
  'lib to prefix': [lib_dir, get_option('prefix')],
  'lib to worker': [lib_dir, worker_dir],
  'shared to worker': [shared_dir, worker_dir],
}

# fs.relative_to() does this from Meson 1.3 on. A directory may be absolute, outside the prefix.
relative = {}
foreach name, ends : routes
  paths = []
  foreach directory : ends
    parts = []
    foreach part : (get_option('prefix') / directory).split('/')
      parts += part in ['', '.'] ? [] : [part]
    endforeach
    paths += [parts]
  endforeach

  shared = 0
  foreach part : paths[0]
    if part != paths[1].get(shared, '')
      break
    endif
    shared += 1
  endforeach
  steps = []
  foreach level : range(shared, paths[0].length())
    steps += '..'
  endforeach
  foreach level : range(shared, paths[1].length())
    steps += paths[1][level]
  endforeach
  relative += {name: steps == [] ? '.' : '/'.join(steps)}
endforeach
