cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

test_include = include_directories('.')
os_testing_dep = declare_dependency(
  dependencies: os_dep,
  link_with: static_library(
    'clkiln-os-testing',
    testing_sources,
    c_args: strict_warnings,
    kwargs: os_settings,
  ),
)
subdir('fake_icd')
subdir('fake_cuda')
subdir('support')

# These fetch packages or install the project, so they run only when named: --suite real.
fetching_suites = ['real', 'intel', 'install', 'apps', 'more-apps', 'vendors', 'spirv']
add_test_setup('default', exclude_suites: fetching_suites, is_default: true)

# What tests load or start at run time.
test_depends = [fake_icd, layer, worker]
if is_variable('testing_loader_sources')
  test_depends += shared_library(
    'OpenCL',
    testing_loader_sources,
    c_args: strict_warnings,
    dependencies: opencl.partial_dependency(compile_args: true, includes: true),
    include_directories: private_include,
    name_prefix: '',
  )
endif
if jansson.found()
  test_depends += cli
endif

# Declare a test as test(name, program, kwargs: fake_test), or with driver_test if it needs a real
# driver, or unit_test if it needs none. For another suite, pass `env` and `depends` yourself.
sanitizer_options = {'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1'}
driver_leaks = meson.current_source_dir() / 'support' / 'driver-leaks.txt'
fake_env = environment(sanitizer_options)
driver_env = environment(sanitizer_options + {
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(driver_leaks),
  # LLVM replaces the signal stack, which AddressSanitizer then fails to unmap. GCC 12's leak check
  # can crash on a thread-local block of a loaded library, as it guesses at that block's header.
  'ASAN_OPTIONS': 'use_sigaltstack=0:intercept_tls_get_addr=0',
  # Meson would have glibc fill each allocation, which doubles the time that LLVM takes.
  'MALLOC_PERTURB_': '0',
})
unit_test = {'suite': 'unit', 'env': fake_env, 'timeout': 120}
fake_test = {'suite': 'fake', 'env': fake_env, 'depends': test_depends, 'timeout': 120}
driver_test = {'suite': 'driver', 'env': driver_env, 'depends': test_depends, 'timeout': 300}
long_driver_test = driver_test + {'suite': ['driver', 'long']}
demo_test = driver_test + {'suite': ['driver', 'demo']}

test('fake-icd', executable('test-fake-icd', 'fake_icd/test_fake_icd.c', dependencies: support_dep),
     kwargs: fake_test)
subdir('os')
if host_machine.system() == 'windows' and meson.is_cross_build() and jansson.found()
  subdir('windows')
endif
subdir('text')
subdir('cache')
subdir('workers')
if jansson.found()
  subdir('paths')
endif
if host_machine.system() == 'linux'
  subdir('intel')
endif
subdir('opencl')
subdir('run')
subdir('source')
if jansson.found()
  subdir('cli')
endif
if host_machine.system() != 'linux'
  subdir_done()
endif
subdir('prelude')
subdir('shim')
if jansson.found()
  subdir('real')
  subdir('loader')
  subdir('layer')
  subdir('apps')
  subdir('vendors')
endif
subdir('generic')
subdir('cuda')
if mpi.found()
  subdir('mpi')
endif
subdir('spirv')
subdir('headers')
if jansson.found()
  subdir('examples')
  subdir('install')
endif
subdir('bench')
if jansson.found()
  subdir('linux')
endif

# Takes the place of the library's arena, and makes each request to it an allocation of its own.
exact_arena_dep = declare_dependency(
  compile_args: '-DOWN_BLOCK_SIZE=1',
  sources: files('../src/base/arena.c'),
)
subdir('fuzz')
subdir('faults')
subdir('oracle')
