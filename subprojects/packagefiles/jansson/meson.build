# A static jansson for the clkiln command, built with GCC or Clang.
project('jansson', 'c', version: '2.14', license: 'MIT')

configure_file(
  input: 'src/jansson_config.h.in',
  output: 'jansson_config.h',
  configuration: {
    'json_inline': 'inline',
    'json_have_long_long': 1,
    'json_have_localeconv': 1,
    'json_have_atomic_builtins': 1,
    'json_have_sync_builtins': 1,
  },
)

sources = []
foreach name : ['dump', 'error', 'hashtable', 'hashtable_seed', 'load', 'memory', 'pack_unpack',
                'strbuffer', 'strconv', 'utf', 'value', 'version']
  sources += 'src' / name + '.c'
endforeach

arguments = ['-w', '-DUSE_URANDOM', '-DUSE_WINDOWS_CRYPTOAPI']
foreach feature : ['ATOMIC_BUILTINS', 'FCNTL_H', 'STDINT_H', 'SYS_TYPES_H', 'UNISTD_H']
  arguments += '-DHAVE_' + feature
endforeach

headers = include_directories('.', 'src', is_system: true)
jansson_dep = declare_dependency(
  include_directories: headers,
  link_with: static_library('jansson', sources, c_args: arguments, include_directories: headers,
                            override_options: 'c_std=gnu11'),
)
