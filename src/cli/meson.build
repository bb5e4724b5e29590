jansson = dependency('jansson', version: '>=2.13', required: get_option('cli'))
if not jansson.found()
  subdir_done()
endif

cli = executable(
  'clkiln',
  files(
    'build.c',
    'cache.c',
    'compile_commands.c',
    'compile_commands_files.c',
    'compile_commands_flags.c',
    'embed.c',
    'embed_table.c',
    'escape.c',
    'events.c',
    'failure.c',
    'format_github.c',
    'format_junit.c',
    'format_text.c',
    'info.c',
    'info_compilers.c',
    'inputs.c',
    'journal.c',
    'json_file.c',
    'latin1.c',
    'main.c',
    'manifest.c',
    'manifest_recorded.c',
    'matrix.c',
    'memory.c',
    'option_values.c',
    'options.c',
    'parser.c',
    'paths.c',
    'plan.c',
    'recording.c',
    'replay.c',
    'resource_limits.c',
    'resource_table.c',
    'results.c',
    'run.c',
    'run_environment.c',
    'save.c',
    'session.c',
    'settings.c',
    'specs.c',
    'terminal.c',
  ),
  c_args: strict_warnings + plain_c_args + [
    '-DKILN_LIBDIR_FROM_BINDIR="@0@"'.format(relative['bin to shared']),
  ],
  dependencies: [clkiln_dep, jansson, os_dep, program_dep],
  install: true,
  install_rpath: origin / relative['bin to shared'],
  link_with: command_os_library,
  # The shared library does not export these.
  objects: internal_library.extract_objects(command_base_sources),
)
meson.override_find_program('clkiln', cli)

install_man(configure_file(
  input: 'clkiln.1.in',
  output: 'clkiln.1',
  configuration: {'VERSION': meson.project_version()},
))
