// Holds clkiln's own declarations against NVIDIA's. A mismatch fails to compile.
#include <clkiln/cuda.h>

#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>

extern "C" {
#include "../fake_cuda/constants.h"
#include "runtime/cuda/driver.h"
#include "compiler/nvrtc/jitlink.h"
#include "compiler/nvrtc/nvrtc.h"
}

#include <string_view>
#include <type_traits>

// NVIDIA's type as clkiln spells it.
template <class T> struct plain {
    using type = std::conditional_t<std::is_enum_v<T> && sizeof(T) == sizeof(int), int, T>;
};
template <> struct plain<void> {
    using type = void;
};
template <> struct plain<CUjit_option *> {
    using type = int *;
};
template <class Result, class... Parameters> struct plain<Result(Parameters...)> {
    using type = typename plain<Result>::type(typename plain<Parameters>::type...);
};

#define SPELLING(name) #name
#define SAME_CONSTANT(name, value) static_assert(name == (value), #name);
#define SAME_TYPE(result, name, parameters)                                                        \
    static_assert(std::is_same_v<plain<decltype(name)>::type, result parameters>, #name);
#define SAME_CALL(name, suffix, parameters)                                                        \
    SAME_TYPE(int, name, parameters)                                                               \
    static_assert(std::string_view(SPELLING(name)) == #name #suffix, #name);
#define SAME_LINKER_CALL(name, parameters) SAME_TYPE(int, name, parameters)

KILN_CUDA_CONSTANTS(SAME_CONSTANT)
FAKE_CUDA_CONSTANTS(SAME_CONSTANT)
KILN_CUDA_CALLS(SAME_CALL)
KILN_CUDA_NEWER_CALLS(SAME_CALL)
KILN_NVRTC_CONSTANTS(SAME_CONSTANT)
KILN_NVRTC_CALLS(SAME_TYPE)
KILN_NVRTC_LTO_CALLS(SAME_TYPE)
KILN_JITLINK_CONSTANTS(SAME_CONSTANT)
KILN_JITLINK_CALLS(SAME_LINKER_CALL)

static_assert(std::is_same_v<clkiln_cuda_context, CUcontext>);
static_assert(std::is_same_v<clkiln_cuda_module, CUmodule>);
static_assert(std::is_same_v<clkiln_cuda_function, CUfunction>);
static_assert(std::is_same_v<clkiln_cuda_address, CUdeviceptr>);
