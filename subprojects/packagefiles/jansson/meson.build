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

features = {'USE_URANDOM': 1, 'USE_WINDOWS_CRYPTOAPI': 1}
foreach feature : ['ATOMIC_BUILTINS', 'FCNTL_H', 'STDINT_H', 'SYS_TYPES_H', 'UNISTD_H']
  features += {'HAVE_' + feature: 1}
endforeach
configure_file(output: 'jansson_private_config.h', configuration: features)

arguments = ['-w', '-DHAVE_CONFIG_H']
headers = include_directories('.', 'src', is_system: true)
jansson_dep = declare_dependency(
  include_directories: headers,
  link_with: static_library('jansson', sources, c_args: arguments, include_directories: headers,
                            override_options: 'c_std=gnu11'),
)
