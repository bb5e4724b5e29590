// first.c in C++, with Khronos' bindings and a kernel that is a string.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clkiln/clkiln.h>

#include <iostream>
#include <memory>

static bool doubles_a_number(const cl::Context &context, const cl::Program &program)
{
    float value = 21;
    cl::CommandQueue queue(context);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value);
    cl::KernelFunctor<cl::Buffer>(program, "scale")(cl::EnqueueArgs(queue, 1), buffer);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof value, &value);
    std::cout << value << '\n';
    return value == 42;
}

int main()
try {
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();

    clkiln_options options{};
    options.log_file = stderr;
    const std::unique_ptr<clkiln, void (*)(clkiln *)> kiln(clkiln_open(&options, nullptr),
                                                           clkiln_close);
    clkiln_request request{};
    request.name = "scale";
    request.source = "kernel void scale(global float *x) { *x *= FACTOR; }";
    request.options = "-DFACTOR=2";
    const cl::Program program(clkiln_build(kiln.get(), context(), device(), &request, nullptr));

    return program() && doubles_a_number(context, program) ? 0 : 1;
} catch (const cl::Error &error) {
    std::cerr << error.what() << ": " << clkiln_opencl_error_name(error.err()) << '\n';
    return 1;
}
