mpi_os_sources = []
portable_args = []
origin = ''
link_settings = {'library': {}, 'layer': {}, 'mpi': {}}
