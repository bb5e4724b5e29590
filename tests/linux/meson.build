scripts = meson.current_source_dir()
linux_depends = test_depends + [demo, layer_client, with_driver]
test('linux-demo-batch-run', with_driver,
     args: ['real', scripts / 'demo-batch-run', demo.full_path(), cli.full_path(), layer_client.full_path()],
     kwargs: demo_test + {'depends': linux_depends})

test(
  'linux-search-path',
  executable('test-search-path', 'test_search_path.c', build_rpath: '$ORIGIN/../text',
             c_args: '-DFAKE_ICD_LIBRARY="@0@"'.format(fake_icd.full_path()),
             dependencies: [os_dep, support_dep]),
  kwargs: fake_test + {'env': sanitizer_options + {'LD_LIBRARY_PATH': '/first variable:/second'}},
)
if cc.has_header('sys/platform/x86.h')
  test('linux-cpuid', executable('test-cpuid', 'test_cpuid.c', dependencies: [os_dep, support_dep]),
       kwargs: unit_test)
endif
if spawn_can_close and not meson.is_cross_build()
  test('linux-wrapped-worker',
       executable('test-wrapped-worker', 'test_wrapped_worker.c',
                  c_args: '-DWORKER_EXECUTABLE="@0@"'.format(worker.full_path()),
                  dependencies: cache_fixture_dep),
       kwargs: fake_test)
endif

# The cross files in tools/cross/ set these properties.
old_glibc = meson.get_external_property('glibc', '')
if old_glibc != ''
  test('linux-old-glibc', with_driver,
       args: ['fake', scripts / 'old-glibc', old_glibc, cli.full_path(), worker.full_path(),
              layer.full_path(), libraries[0].full_path()],
       kwargs: fake_test + {'depends': linux_depends + libraries})
endif
old_loader = meson.get_external_property('old_loader', '')
if old_loader != ''
  test('linux-old-loader', with_driver,
       args: ['fake', scripts / 'old-loader', old_loader, cli.full_path(), layer_client.full_path()],
       kwargs: fake_test + {'depends': linux_depends})
endif
if meson.get_external_property('is_emulated', false)
  test('linux-emulated-cpus', with_driver, args: ['fake', scripts / 'emulated-cpus', cli.full_path()],
       kwargs: fake_test + {'depends': linux_depends})
endif
