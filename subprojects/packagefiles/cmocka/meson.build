# A static cmocka for clkiln's tests, built with GCC or Clang.
project('cmocka', 'c', version: '1.1.5', license: 'Apache-2.0')

features = ['GCC_THREAD_LOCAL_STORAGE', 'INTTYPES_H', 'SIGNAL_H', 'SNPRINTF', 'STRINGS_H',
            'STRUCT_TIMESPEC', 'VSNPRINTF']
if host_machine.system() != 'windows'
  features += ['CLOCK_REALTIME', 'SIGLONGJMP', 'STRSIGNAL']
endif
arguments = ['-w']
foreach feature : features
  arguments += '-DHAVE_' + feature
endforeach

headers = include_directories('include', is_system: true)
cmocka_dep = declare_dependency(
  include_directories: headers,
  link_with: static_library('cmocka', 'src/cmocka.c', c_args: arguments,
                            include_directories: headers, override_options: 'c_std=gnu11'),
)
