# Packaged applications under `clkiln run`, fetched when they run. CI runs the suite `apps`.
pocl = 'Portable Computing Language'
applications = [
  # application, driver's name here, driver, suite
  ['openmm', 'pocl', pocl, 'apps'],
  ['opencv', 'pocl', pocl, 'apps'],
  ['pyopencl', 'pocl', pocl, 'apps'],
  ['clblast', 'pocl', pocl, 'more-apps'],
  ['ffmpeg', 'pocl', pocl, 'more-apps'],
  ['hashcat', 'pocl', pocl, 'more-apps'],
  ['gmx', 'intel', 'intel_cpu', 'more-apps'],
  ['openmm', 'intel', 'intel_cpu', 'more-apps'],
]
check_application = find_program('check')
foreach each : applications
  test(
    'app-@0@-@1@'.format(each[0], each[1]),
    check_application,
    args: [cli, meson.current_build_dir(), each[0], each[2]],
    depends: test_depends,
    suite: each[3],
    timeout: 1200,
  )
endforeach
