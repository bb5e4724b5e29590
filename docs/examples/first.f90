! Builds scale.cl, then a variant of it in a batch. Any OpenCL binding can use the programs.
program first
    use clkiln
    implicit none

    interface
        type(c_ptr) function create_context(properties, count, device, notify, user, status) &
            bind(c, name='clCreateContext')
            import
            type(c_ptr), value :: properties, notify, user, status
            integer(c_int32_t), value :: count
            type(c_ptr), intent(in) :: device
        end function
    end interface

    character(16), target :: app = 'heat'//c_null_char, file = 'scale.cl'//c_null_char
    character(16), target :: name = 'FACTOR'//c_null_char
    type(clkiln_options) :: options
    type(clkiln_request) :: request
    type(clkiln_error) :: error
    type(clkiln_define), target :: factor
    type(c_ptr) :: kiln, device, context, program, report, batch
    integer(c_size_t) :: variant

    options%size = c_sizeof(options)
    options%app = c_loc(app)
    kiln = clkiln_open(options, error)
    if (c_associated(kiln)) device = clkiln_select_device(kiln, c_null_ptr, error)
    call check(error)
    context = create_context(c_null_ptr, 1, device, c_null_ptr, c_null_ptr, c_null_ptr)

    request%size = c_sizeof(request)
    request%file = c_loc(file)
    program = clkiln_build(kiln, context, device, request, report)
    call show(program, report)
    call clkiln_report_free(report)

    factor = clkiln_define_float(c_loc(name), 3.0)
    request%defines = c_loc(factor)
    request%define_count = 1
    batch = clkiln_batch_open(kiln, c_null_funptr, c_null_ptr, error)
    call check(error)
    variant = clkiln_batch_add(batch, clkiln_opencl_target(context, device), request)
    program = clkiln_batch_take_program(batch, variant)
    call show(program, clkiln_batch_wait(batch, variant))
    call clkiln_batch_close(batch)
    call clkiln_close(kiln)

contains

    subroutine check(outcome)
        type(clkiln_error), intent(in) :: outcome

        if (outcome%status == CLKILN_OK) return
        print '(a)', clkiln_text(outcome%message)
        error stop
    end subroutine

    subroutine show(built, address)
        type(c_ptr), intent(in) :: built, address
        type(clkiln_report), pointer :: details

        if (.not. c_associated(address)) error stop 'out of memory'
        call c_f_pointer(address, details)
        call check(details%error)
        if (c_associated(built)) print '(2a)', 'built ', clkiln_text(details%name)
    end subroutine
end program
