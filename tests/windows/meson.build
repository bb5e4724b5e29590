# The vendors' own Windows libraries, and an installation, under Wine.
precompiled_test = executable('test-precompiled', 'test_precompiled.c',
                              dependencies: [clkiln_internal_dep, support_dep])
plain_client = executable('plain-client', 'plain_client.c', dependencies: opencl)
windows_files = [libraries[0], layer, worker, cli]

foreach name, test_files : {'nvrtc': [precompiled_test], 'opencl': [plain_client], 'install': []}
  test(
    'windows-' + name,
    find_program('check-' + name),
    args: [meson.project_build_root()] + windows_files + test_files,
    depends: libraries,
    suite: name == 'install' ? 'install' : 'real',
    timeout: 900,
  )
endforeach
