# macOS uses src/os/posix/generic/ where Linux has something better. These programs are linked with
# those files, and so the linker takes none of Linux's from the archives.
generic_objects = {}
foreach part, sources : generic_sources
  generic_objects += {part: static_library(
    'generic-' + part,
    sources,
    c_args: strict_warnings + plain_c_args + portable_args,
    kwargs: os_settings,
  ).extract_all_objects(recursive: false)}
endforeach

generic_worker = executable(
  'clkiln-worker',
  'system_opencl.c',
  dependencies: clkiln_internal_dep,
  link_with: supervisor_library,
  objects: [worker.extract_all_objects(recursive: false), generic_objects['library'],
            generic_objects['supervisor']],
)
generic_test = fake_test + {'depends': test_depends + [generic_worker]}
generic_worker_path = '-DGENERIC_WORKER="@0@"'.format(generic_worker.full_path())

generic_fixture_dep = declare_dependency(
  dependencies: cache_fixture_dep,
  link_args: '-Wl,--wrap=kiln_process_start',
  link_whole: static_library(
    'generic-fixture',
    'fixture.c',
    c_args: generic_worker_path,
    dependencies: support_dep,
  ),
)
foreach name, source : {
  'batch': '../workers/test_batch.c',
  'host': '../workers/test_host.c',
  'host_linux': '../workers/test_host_linux.c',
  'isolation': '../workers/test_isolation.c',
  'maintain': '../cache/test_maintain.c',
  'sharing': '../cache/test_sharing.c',
  'worker': 'test_worker.c',
}
  test('generic-' + name,
       executable('test-generic-' + name, source, c_args: generic_worker_path,
                  dependencies: generic_fixture_dep, link_with: crashes_library,
                  objects: generic_objects['library']),
       kwargs: generic_test)
endforeach

if not jansson.found()
  subdir_done()
endif
generic_cli = executable(
  'clkiln',
  'system_opencl.c',
  dependencies: [clkiln_internal_dep, jansson],
  link_with: command_os_library,
  objects: [cli.extract_all_objects(recursive: false), generic_objects['library'],
            generic_objects['command']],
)
generic_job_dep = declare_dependency(
  compile_args: [
    '-DAPPLICATION="@0@"'.format(application.full_path()),
    '-DCLKILN_EXECUTABLE="@0@"'.format(generic_cli.full_path()),
  ],
  dependencies: cli_test_dependencies,
  sources: files('../cli/harness.c', '../layer/job.c'),
)
foreach name, source : {'command': 'test_command.c', 'job': '../layer/test_job.c'}
  test('generic-' + name,
       executable('test-generic-' + name, source, dependencies: generic_job_dep),
       kwargs: generic_test + {'depends': generic_test['depends'] + [application, generic_cli]})
endforeach
