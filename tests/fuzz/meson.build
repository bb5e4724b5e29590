# Any compiler builds the harnesses, so that they are linted. `tests/fuzz/run` sets up a build in
# which they are linked with libFuzzer.
harnesses = static_library(
  'fuzz-harnesses',
  ['cuda.c', 'entries.c', 'logs.c', 'macros.c', 'main.c', 'options.c', 'protocol.c', 'scanner.c',
   'spirv.c', 'symbols.c'],
  c_args: '-DKILN_VERSION="@0@"'.format(meson.project_version()),
  dependencies: clkiln_internal_dep,
  include_directories: test_include,
)
if '-fsanitize=fuzzer-no-link' not in get_option('c_args')
  subdir_done()
endif

fuzzer = executable(
  'fuzzer',
  dependencies: [clkiln_internal_dep, exact_arena_dep],
  link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=stat64'],
  link_whole: harnesses,
)
foreach parser : ['scanner', 'macros', 'options', 'logs', 'entries', 'protocol', 'cuda', 'spirv',
                  'symbols']
  test(
    'fuzz-' + parser,
    find_program('one'),
    args: [fuzzer, parser],
    env: fake_env,
    suite: 'fuzz',
    timeout: 0,
  )
endforeach
