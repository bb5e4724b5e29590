check_headers = find_program('check-headers')
header_args = [
  meson.project_source_root() / 'include',
  mpi.found() ? 'with-mpi' : 'without-mpi',
]
foreach mode : ['c11', 'c++17', 'opencl.hpp']
  test('headers-' + mode, check_headers, args: [mode] + header_args, kwargs: unit_test)
endforeach

test('headers-msvc', find_program('check-msvc'), args: [header_args[0], files('client.h')],
     kwargs: unit_test)

test('structure', find_program('check-structure'),
     args: [meson.project_source_root() / 'src', internal_library, layer_library],
     kwargs: unit_test)

fortran_args = [meson.project_source_root(), libraries[0]]
if get_option('b_sanitize') != 'none'
  fortran_args += '-fsanitize=' + get_option('b_sanitize')
endif
# It links the library with this machine's own compilers.
if not meson.is_cross_build()
  test('fortran-layout', find_program('check-fortran'), args: fortran_args, kwargs: unit_test)
endif

foreach built : [libraries] + (mpi.found() ? [mpi_libraries] : [])
  test(
    'exports-' + built[0].name(),
    find_program('check-exports'),
    args: [built, header_args[0]],
    kwargs: unit_test,
  )
endforeach
