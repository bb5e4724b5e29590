fixture_library = static_library('opencl-fixture', 'fixture.c', dependencies: support_dep)

if host_machine.system() == 'windows'
  system_names = {
    'AMD_DRIVER': 'amdocl64.dll',
    'AMD_COMPILER': 'amd_comgr_2.dll',
    'INTEL_DRIVER': 'igdrcl64.dll',
    'INTEL_COMPILER': 'igc64.dll',
    'INTEL_FRONT_END': 'igdfcl64.dll',
    'CACHE_BELOW_HOME': '',
  }
else
  system_names = {
    'AMD_DRIVER': 'libamdocl64.so',
    'AMD_COMPILER': 'libamd_comgr.so.2',
    'INTEL_DRIVER': 'libigdrcl.so',
    'INTEL_COMPILER': 'libigc.so.2',
    'INTEL_FRONT_END': 'libigdfcl.so.2',
    'CACHE_BELOW_HOME': '/.cache/clkiln/',
  }
endif
system_name_args = []
foreach macro, name : system_names
  system_name_args += '-D@0@="@1@"'.format(macro, name)
endforeach

opencl_tests = {
  'cache_path': fake_test,
  'compilers': fake_test,
  'conventions': fake_test,
  'defines': fake_test,
  'driver_builds': driver_test,
  'driver_contexts': driver_test,
  'driver_link': long_driver_test,
  'driver_resources': driver_test,
  'driver_source': driver_test,
  'environment': fake_test,
  'facts': fake_test,
  'includes': fake_test,
  'library': fake_test,
  'logs': fake_test,
  'options': fake_test,
  'quirks': fake_test,
  'resources': fake_test,
  'roots': fake_test,
  'selection': fake_test,
  'sources': fake_test,
  'warp': fake_test,
}
foreach subject, kind : opencl_tests
  program = executable(
    'test_' + subject,
    'test_@0@.c'.format(subject),
    c_args: system_name_args,
    dependencies: [clkiln_dep, support_dep],
    link_with: fixture_library,
  )
  # Wine's opencl.dll has no clCompileProgram() or clLinkProgram().
  if not (subject == 'driver_link' and host_machine.system() == 'windows' and meson.is_cross_build())
    test('opencl-' + subject, program, kwargs: kind)
  endif
  if subject == 'compilers'
    test('opencl-compilers-neo', program, args: 'neo', kwargs: kind)
  endif
endforeach

if is_variable('with_neo')
  test_intel = executable(
    'test_intel',
    'test_intel.c',
    dependencies: [clkiln_dep, support_dep],
    link_with: fixture_library,
  )
  test('opencl-intel', with_neo, args: [neo_dir, test_intel], kwargs: intel_test)
endif

# For functions that the shared library hides.
test_variables = executable('test_variables', 'test_variables.c', dependencies: [clkiln_internal_dep, support_dep])
test('opencl-variables', test_variables, kwargs: unit_test)

if add_languages('cpp', native: false, required: false)
  first_cpp = executable(
    'first-cpp',
    meson.project_source_root() / 'docs/examples/first.cpp',
    dependencies: clkiln_dep,
    override_options: ['cpp_std=c++11', 'optimization=0'],
  )
  test(
    'opencl-cpp',
    with_driver,
    args: ['real', first_cpp.full_path()],
    kwargs: driver_test + {'depends': test_depends + first_cpp},
  )
endif
