opencl_headers = opencl.partial_dependency(compile_args: true, includes: true)
layer_client = executable('client', 'client.c', dependencies: [cc.find_library('dl'), opencl_headers])
layer_test_arguments = cli_test_arguments + [
  '-DCLIENT="@0@"'.format(layer_client.full_path()),
  '-DFAKE_ICD_LIBRARY="@0@"'.format(fake_icd.full_path()),
  '-DLAYER_LIBRARY="@0@"'.format(layer.full_path()),
  '-DLIBRARY_DIRECTORY="@0@"'.format(meson.project_build_root() / 'src'),
  '-DSYSTEM_LOADER="@0@"'.format(
    opencl.get_variable(pkgconfig: 'libdir', default_value: '') / 'libOpenCL.so.1',
  ),
]
layer_depends = test_depends + [layer_client]
foreach name : ['FIRST', 'SECOND']
  option_layer = shared_module(name.to_lower() + '-layer', 'option_layer.c',
                               c_args: '-DOPTION="-D@0@"'.format(name), dependencies: opencl_headers)
  layer_test_arguments += '-D@0@_LAYER="@1@"'.format(name, option_layer.full_path())
  layer_depends += option_layer
endforeach

layer_tests = {}
foreach name, kind : {'command': fake_test, 'entry': fake_test, 'job': fake_test,
                      'reach': driver_test}
  layer_tests += {name: executable(
    'test-layer-' + name,
    ['test_@0@.c'.format(name), '../cli/harness.c'],
    name in ['command', 'job'] ? 'job.c' : [],
    c_args: layer_test_arguments,
    dependencies: cli_test_dependencies,
  )}
  test('layer-' + name, layer_tests[name], kwargs: kind + {'depends': layer_depends})
endforeach
test(
  'layer-reach-without-layers',
  with_loader,
  args: [loader_dir, '', layer_tests['reach']],
  kwargs: driver_test + {'depends': layer_depends, 'suite': 'real'},
)
test(
  'layer-reach-wheel-loader',
  find_program('with-wheel-loader'),
  args: [loader_dir, layer_tests['reach']],
  kwargs: driver_test + {'depends': layer_depends, 'suite': 'real'},
)

transcript = executable(
  'print-transcript',
  'transcript/builds.c',
  'transcript/devices.c',
  'transcript/main.c',
  'transcript/objects.c',
  'transcript/queries.c',
  'transcript/steps.c',
  c_args: strict_warnings + ['-UCL_TARGET_OPENCL_VERSION', '-DCL_TARGET_OPENCL_VERSION=300'],
  include_directories: private_include,
  dependencies: [opencl, threads],
)
served_dep = declare_dependency(
  compile_args: layer_test_arguments + ['-DTRANSCRIPT="@0@"'.format(transcript.full_path())],
  dependencies: cli_test_dependencies,
  sources: files('served.c', '../cli/harness.c'),
)
served_depends = test_depends + [application, transcript]
foreach name, kind : {
  'same': driver_test + {'timeout': 900},
  'threads': fake_test + {'suite': ['fake', 'threads']},
  'trouble': fake_test,
  'variables': fake_test,
}
  test('layer-' + name,
       executable('test-layer-' + name, 'test_@0@.c'.format(name), dependencies: served_dep),
       kwargs: kind + {'depends': served_depends})
endforeach
