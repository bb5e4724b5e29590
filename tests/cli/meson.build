application = executable('application', 'application.c',
                         dependencies: [clkiln_dep, os_testing_dep, program_dep])
script = executable('script', 'script.c', dependencies: support_dep)

cli_test_arguments = [
  '-DAPPLICATION="@0@"'.format(application.full_path()),
  '-DCLKILN_EXECUTABLE="@0@"'.format(cli.full_path()),
  '-DC_COMPILER="@0@"'.format('","'.join(cc.cmd_array())),
  '-DMAN_PAGE="@0@"'.format(meson.project_build_root() / 'src' / 'cli' / 'clkiln.1'),
  '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  '-DSCRIPT="@0@"'.format(script.full_path()),
  '-DSOURCE_DIRECTORY="@0@"'.format(meson.project_source_root()),
]
cli_test_dependencies = [
  cc.find_library('dl', required: false),
  cc.find_library('util', required: false),
  clkiln_dep,
  jansson,
  support_dep,
]

real_driver_tests = {'flags_driver': long_driver_test, 'real_driver': driver_test,
                     'record_driver': long_driver_test}
foreach name : ['build', 'bytes', 'cache_list', 'embed', 'flags_driver', 'formats', 'journal',
                'limits', 'manifest', 'real_driver', 'record', 'record_driver', 'terminal', 'usage',
                host_machine.system() == 'windows' ? 'windows' : 'posix']
  program = executable(
    'test-cli-' + name.replace('_', '-'),
    ['test_@0@.c'.format(name), 'harness.c'],
    c_args: cli_test_arguments,
    dependencies: cli_test_dependencies,
  )
  kind = real_driver_tests.get(name, fake_test)
  test('cli-' + name.replace('_', '-'), program,
       kwargs: kind + {'depends': kind['depends'] + [application, script]})
endforeach
