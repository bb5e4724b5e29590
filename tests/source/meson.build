source_tests = {
  'cases': fake_test + {'timeout': 600},
  'predefined': long_driver_test,
  'stack': fake_test,
  'trees': fake_test + {'timeout': 600},
  'verbatim': long_driver_test,
  'verbatim_keys': fake_test,
}
source_tests += {(host_machine.system() == 'windows' ? 'windows' : 'posix'): fake_test}
if host_machine.system() == 'linux'
  source_tests += {'denied': driver_test}
endif

source_support = static_library(
  'source-support',
  'editor.c',
  'header.c',
  'meaning.c',
  'tree.c',
  dependencies: support_dep,
)
# musl's realpath() has two whole paths on the stack.
libc_extra_kib = host_machine.system() == 'linux' and not is_glibc ? 4 : 0
foreach name, kind : source_tests
  program = executable(
    'test-source-' + name,
    'test_@0@.c'.format(name),
    c_args: [
      '-DLIBC_EXTRA_KIB=@0@'.format(libc_extra_kib),
      '-DON_WINDOWS=@0@'.format(host_machine.system() == 'windows'),
    ],
    dependencies: [clkiln_dep, support_dep],
    link_with: [fixture_library, source_support],
  )
  test('source-' + name, program, kwargs: kind)
endforeach
