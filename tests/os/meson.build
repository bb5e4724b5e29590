os_check_dep = declare_dependency(
  dependencies: support_dep,
  link_with: [command_os_library, static_library('os-check', 'check.c', dependencies: support_dep)],
)
os_tests = {'directory': [], 'files': [], 'locks': [], 'threads': []}
if host_machine.system() == 'windows'
  os_tests += {'disks_windows': oddities_dep, 'paths_windows': [oddities_dep, clkiln_internal_dep]}
endif
foreach name, more : os_tests
  test('os-' + name,
       executable('test-os-' + name, 'test_@0@.c'.format(name), dependencies: [os_check_dep, more]),
       kwargs: unit_test)
endforeach
