// Builds scale.cl in a batch, beside Khronos's C++ bindings, and runs it.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <clkiln/clkiln.h>

#include <iostream>
#include <memory>

template <class T> using owned = std::unique_ptr<T, void (*)(T *)>;

int main()
{
    clkiln_options options{};
    options.app = "heat";
    options.log_file = stderr;
    const owned<clkiln> kiln(clkiln_open(&options, nullptr), clkiln_close);
    const cl::Device device(clkiln_select_device(kiln.get(), nullptr, nullptr));
    if (!device())
        return 1;
    const cl::Context context(device);

    clkiln_request request{};
    request.file = "scale.cl";
    const owned<clkiln_batch> batch(clkiln_batch_open(kiln.get(), nullptr, nullptr, nullptr),
                                    clkiln_batch_close);
    const size_t scale =
        clkiln_batch_add(batch.get(), clkiln_opencl_target(context(), device()), &request);
    const cl::Program program(clkiln_batch_take_program(batch.get(), scale));
    if (!program())
        return 1;

    float value = 21;
    cl::CommandQueue queue(context, device);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value);
    cl::KernelFunctor<cl::Buffer>(program, "scale")(cl::EnqueueArgs(queue, 1), buffer);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof value, &value);
    std::cout << value << '\n';
    return value == 42 ? 0 : 1;
}
