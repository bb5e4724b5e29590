! clkiln for Fortran 2008. Compile this file with your program, since module files differ from one
! compiler to the next. The C headers describe each name, and who owns what. Handles, OpenCL objects
! and text are type(c_ptr); text ends with c_null_char.
module clkiln
    use, intrinsic :: iso_c_binding
    implicit none

    enum, bind(c)
        enumerator :: CLKILN_OK = 0, CLKILN_ERROR_INPUT, CLKILN_ERROR_NOT_FOUND, CLKILN_ERROR_LIMIT
        enumerator :: CLKILN_ERROR_NO_DEVICE, CLKILN_ERROR_UNSUPPORTED, CLKILN_ERROR_COMPILE
        enumerator :: CLKILN_ERROR_CRASH, CLKILN_ERROR_TIMEOUT, CLKILN_ERROR_CANCELLED
        enumerator :: CLKILN_ERROR_DRIVER, CLKILN_ERROR_CACHE, CLKILN_ERROR_SYSTEM
        enumerator :: CLKILN_ERROR_MEMORY, CLKILN_ERROR_RESOURCES
        enumerator :: CLKILN_BACKEND_OPENCL = 0, CLKILN_BACKEND_CUDA
        enumerator :: CLKILN_CONVENTIONS_NONE = 0, CLKILN_CONVENTIONS_GROMACS
        enumerator :: CLKILN_CONVENTIONS_CLBLAST
        enumerator :: CLKILN_MATH_AUTO = 0, CLKILN_MATH_STRICT, CLKILN_MATH_DEFAULT, CLKILN_MATH_FAST
        enumerator :: CLKILN_PRECISION_NONE = 0, CLKILN_PRECISION_HALF = 16
        enumerator :: CLKILN_PRECISION_SINGLE = 32, CLKILN_PRECISION_DOUBLE = 64
        enumerator :: CLKILN_PRECISION_COMPLEX_SINGLE = 3232, CLKILN_PRECISION_COMPLEX_DOUBLE = 6464
        enumerator :: CLKILN_SPEC_TEXT = 0, CLKILN_SPEC_BOOL, CLKILN_SPEC_INT8, CLKILN_SPEC_INT16
        enumerator :: CLKILN_SPEC_INT32, CLKILN_SPEC_INT64, CLKILN_SPEC_HALF, CLKILN_SPEC_FLOAT
        enumerator :: CLKILN_SPEC_DOUBLE
        enumerator :: CLKILN_ORIGIN_COMPILED = 0, CLKILN_ORIGIN_CACHE, CLKILN_ORIGIN_DRIVER
        enumerator :: CLKILN_NO_WORKERS = -1, CLKILN_C_HIGHEST = -1
        ! Fortran ignores case, so CLKILN_WARM would be the function clkiln_warm: flags get FLAG_.
        enumerator :: CLKILN_FLAG_ISOLATE = 1, CLKILN_FLAG_WARM = 2, CLKILN_FLAG_NO_CACHE = 4
        enumerator :: CLKILN_FLAG_WARNINGS_AS_ERRORS = 8, CLKILN_FLAG_SHOW_SOURCE = 16
        enumerator :: CLKILN_REGISTERS = 0, CLKILN_SCALAR_REGISTERS, CLKILN_SPILL_BYTES
        enumerator :: CLKILN_PRIVATE_BYTES, CLKILN_LOCAL_BYTES, CLKILN_SUBGROUP_SIZE
        enumerator :: CLKILN_MAX_GROUP_SIZE
        enumerator :: CLKILN_IGNORE_FILE_PATH = 1, CLKILN_IGNORE_BUILD_OPTIONS = 2
        enumerator :: CLKILN_IGNORE_DEVICE = 4, CLKILN_IGNORE_CACHE_DIR = 8
        enumerator :: CLKILN_IGNORE_CACHE_PATH = 16, CLKILN_IGNORE_CACHE_SIZE = 32
        enumerator :: CLKILN_IGNORE_NO_CACHE = 64, CLKILN_IGNORE_JOBS = 128
        enumerator :: CLKILN_IGNORE_TIMEOUT = 256
        enumerator :: CLKILN_FORMAT_COLOR = 1, CLKILN_FORMAT_BRIEF = 2
    end enum

    type, bind(c) :: clkiln_error
        integer(c_int) :: status = CLKILN_OK, driver_code = 0
        character(kind=c_char) :: driver_error(64) = c_null_char, message(2048) = c_null_char
    end type

    type, bind(c) :: clkiln_define
        type(c_ptr) :: name = c_null_ptr
        integer(c_int) :: kind = 0
        integer(c_int64_t) :: integer = 0
        real(c_double) :: real = 0
        type(c_ptr) :: text = c_null_ptr
    end type

    type, bind(c) :: clkiln_target
        integer(c_int) :: backend = CLKILN_BACKEND_OPENCL
        type(c_ptr) :: context = c_null_ptr, device = c_null_ptr, arch = c_null_ptr
    end type

    ! Set size = c_sizeof(options).
    type, bind(c) :: clkiln_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: env_prefix = c_null_ptr
        integer(c_int) :: conventions = CLKILN_CONVENTIONS_NONE
        type(c_ptr) :: root = c_null_ptr, source_tree = c_null_ptr, build_tree = c_null_ptr
        type(c_ptr) :: app = c_null_ptr, library = c_null_ptr, defines = c_null_ptr
        integer(c_size_t) :: define_count = 0
        type(c_ptr) :: include_dirs = c_null_ptr
        integer(c_size_t) :: include_dir_count = 0
        type(c_ptr) :: options = c_null_ptr, preamble = c_null_ptr, files = c_null_ptr
        integer(c_size_t) :: file_count = 0
        type(c_funptr) :: log = c_null_funptr
        type(c_ptr) :: log_user = c_null_ptr, log_file = c_null_ptr
        type(c_ptr) :: cache_dir = c_null_ptr, cache_path = c_null_ptr
        integer(c_int64_t) :: cache_size = 0
        logical(c_bool) :: no_cache = .false.
        integer(c_int) :: jobs = 0
        real(c_double) :: timeout = 0
        type(c_ptr) :: worker = c_null_ptr
        integer(c_int64_t) :: ignored_variables = 0
    end type

    ! Set size = c_sizeof(request).
    type, bind(c) :: clkiln_request
        integer(c_size_t) :: size = 0
        type(c_ptr) :: file = c_null_ptr, source = c_null_ptr
        integer(c_size_t) :: source_length = 0
        type(c_ptr) :: name = c_null_ptr, root = c_null_ptr, defines = c_null_ptr
        integer(c_size_t) :: define_count = 0
        type(c_ptr) :: include_dirs = c_null_ptr
        integer(c_size_t) :: include_dir_count = 0
        type(c_ptr) :: options = c_null_ptr, preamble = c_null_ptr, files = c_null_ptr
        integer(c_size_t) :: file_count = 0
        integer(c_int) :: math = CLKILN_MATH_AUTO, precision = CLKILN_PRECISION_NONE, c_version = 0
        type(c_ptr) :: routine = c_null_ptr, as_device = c_null_ptr, overrides = c_null_ptr
        type(c_ptr) :: instances = c_null_ptr
        integer(c_size_t) :: instance_count = 0
        integer(c_int) :: flags = 0
        real(c_double) :: timeout = 0
        type(c_ptr) :: limits = c_null_ptr
        integer(c_size_t) :: limit_count = 0
        type(c_ptr) :: link = c_null_ptr
        integer(c_size_t) :: link_count = 0
        type(c_ptr) :: specs = c_null_ptr
        integer(c_size_t) :: spec_count = 0
    end type

    type, bind(c) :: clkiln_spec
        integer(c_int32_t) :: id = 0
        integer(c_int) :: type = CLKILN_SPEC_TEXT
        integer(c_int64_t) :: integer = 0
        real(c_double) :: real = 0
        type(c_ptr) :: text = c_null_ptr
    end type

    type, bind(c) :: clkiln_limit
        integer(c_int) :: resource
        integer(c_int64_t) :: most
    end type

    ! The start of a report. Reach it with c_f_pointer.
    type, bind(c) :: clkiln_report
        type(c_ptr) :: name
        type(clkiln_error) :: error
        integer(c_int) :: origin
        type(c_ptr) :: reason, key
        real(c_double) :: milliseconds
        type(c_ptr) :: log
    end type

    type, bind(c) :: clkiln_cache_entry
        type(c_ptr) :: key, name, device, kernels
        integer(c_size_t) :: kernel_count
        integer(c_int64_t) :: bytes, last_used
        logical(c_bool) :: is_warmed, is_damaged
    end type

    interface
        type(c_ptr) function clkiln_version() bind(c)
            import
        end function

        type(c_ptr) function clkiln_open(options, error) bind(c)
            import
            type(clkiln_options), intent(in) :: options
            type(clkiln_error), intent(inout) :: error
        end function

        subroutine clkiln_close(kiln) bind(c)
            import
            type(c_ptr), value :: kiln
        end subroutine

        type(clkiln_define) function clkiln_define_integer(name, value) bind(c)
            import
            type(c_ptr), value :: name
            integer(c_int64_t), value :: value
        end function

        type(clkiln_define) function clkiln_define_float(name, value) bind(c)
            import
            type(c_ptr), value :: name
            real(c_float), value :: value
        end function

        type(clkiln_define) function clkiln_define_double(name, value) bind(c)
            import
            type(c_ptr), value :: name
            real(c_double), value :: value
        end function

        type(c_ptr) function clkiln_select_device(kiln, choice, error) bind(c)
            import
            type(c_ptr), value :: kiln, choice
            type(clkiln_error), intent(inout) :: error
        end function

        type(clkiln_target) function clkiln_opencl_target(context, device) bind(c)
            import
            type(c_ptr), value :: context, device
        end function

        type(c_ptr) function clkiln_build(kiln, context, device, request, report) bind(c)
            import
            type(c_ptr), value :: kiln, context, device
            type(clkiln_request), intent(in) :: request
            type(c_ptr), intent(out) :: report
        end function

        integer(c_int) function clkiln_warm(kiln, target, request, report) bind(c)
            import
            type(c_ptr), value :: kiln
            type(clkiln_target), value :: target
            type(clkiln_request), intent(in) :: request
            type(c_ptr), intent(out) :: report
        end function

        integer(c_size_t) function clkiln_report_format(report, flags, text, capacity) bind(c)
            import
            type(c_ptr), value :: report, text
            integer(c_int), value :: flags
            integer(c_size_t), value :: capacity
        end function

        subroutine clkiln_report_free(report) bind(c)
            import
            type(c_ptr), value :: report
        end subroutine

        integer(c_int) function clkiln_cache_list(kiln, visit, user, error) bind(c)
            import
            type(c_ptr), value :: kiln, user
            type(c_funptr), value :: visit
            type(clkiln_error), intent(inout) :: error
        end function

        type(c_ptr) function clkiln_batch_open(kiln, progress, user, error) bind(c)
            import
            type(c_ptr), value :: kiln, user
            type(c_funptr), value :: progress
            type(clkiln_error), intent(inout) :: error
        end function

        integer(c_size_t) function clkiln_batch_add(batch, target, request) bind(c)
            import
            type(c_ptr), value :: batch
            type(clkiln_target), value :: target
            type(clkiln_request), intent(in) :: request
        end function

        type(c_ptr) function clkiln_batch_wait(batch, index) bind(c)
            import
            type(c_ptr), value :: batch
            integer(c_size_t), value :: index
        end function

        type(c_ptr) function clkiln_batch_take_program(batch, index) bind(c)
            import
            type(c_ptr), value :: batch
            integer(c_size_t), value :: index
        end function

        subroutine clkiln_batch_close(batch) bind(c)
            import
            type(c_ptr), value :: batch
        end subroutine
    end interface

    ! C's text as a Fortran string: clkiln_text(report%log), clkiln_text(error%message).
    interface clkiln_text
        module procedure text_at, text_in
    end interface
    private :: text_at, text_in

contains

    ! All that clkiln_report_format writes with no flags, as a Fortran string.
    function clkiln_report_text(report) result(text)
        type(c_ptr), intent(in) :: report
        character(:), allocatable :: text
        character(kind=c_char), allocatable, target :: bytes(:)
        integer(c_size_t) :: length

        length = clkiln_report_format(report, 0, c_null_ptr, 0_c_size_t)
        allocate (bytes(length + 1))
        length = clkiln_report_format(report, 0, c_loc(bytes), length + 1)
        text = text_in(bytes)
    end function

    function text_at(pointer) result(text)
        type(c_ptr), intent(in) :: pointer
        character(:), allocatable :: text
        character(kind=c_char), pointer :: bytes(:)
        interface
            integer(c_size_t) function strlen(pointer) bind(c)
                import
                type(c_ptr), value :: pointer
            end function
        end interface

        text = ''
        if (.not. c_associated(pointer)) return
        call c_f_pointer(pointer, bytes, [strlen(pointer) + 1])
        text = text_in(bytes)
    end function

    function text_in(bytes) result(text)
        character(kind=c_char), intent(in) :: bytes(:)
        character(:), allocatable :: text

        text = transfer(bytes, repeat(' ', findloc(bytes, c_null_char, 1) - 1))
    end function
end module
