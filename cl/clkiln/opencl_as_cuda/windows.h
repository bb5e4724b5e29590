/* clkiln/opencl_as_cuda, in C++: the header as Windows needs it, where CUDA's long has 32 bits.
 *
 * clkiln tells NVRTC's front end to give it 64, and vectors.h checks that it has. That does not
 * reach NVRTC's compiled library, nor the driver, which formats what a kernel prints. */
#undef _WIN64

#include <clkiln/opencl_as_cuda.h>

} // namespace __kiln_opencl::__kiln_program

namespace __kiln
{

constexpr bool __kiln_is_among(char wanted, const char *characters)
{
    return *characters && (*characters == wanted || __kiln_is_among(wanted, characters + 1));
}

/* `spelling` is that of an expression. */
constexpr bool __kiln_is_literal(const char *spelling)
{
    return __kiln_is_among(*spelling, "( ") ? __kiln_is_literal(spelling + 1) : *spelling == '"';
}

/* Copies a format to `out`, if that is not null, with %lld for %ld and so on. Returns its size. */
constexpr int __kiln_widen(const char *format, char *out)
{
    int size = 0;
    for (bool is_in_conversion = false; *format; format++) {
        const bool is_long =
            is_in_conversion && *format == 'l' && __kiln_is_among(format[1], "diouxX");
        for (int i = 0; i <= is_long; i++, size++)
            if (out)
                out[size] = *format;
        is_in_conversion =
            is_in_conversion ? __kiln_is_among(*format, "-+ #0123456789.*") : *format == '%';
    }
    return size + 1;
}

template <int Size> struct wide_format {
    char text[Size] = {};
    constexpr wide_format(const char *format) { __kiln_widen(format, text); }
};

template <class T> constexpr bool is_long()
{
    return is_same<T, long>() || is_same<T, unsigned long>();
}
template <class T> constexpr bool is_long_long()
{
    return is_same<T, long long>() || is_same<T, unsigned long long>();
}

template <class T> struct target {
    using type = T;
};
template <class T> struct target<T *> : target<T> {
};
template <class T> struct target<const T> : target<T> {
};

} // namespace __kiln

namespace __kiln_opencl
{

/* OpenCL C has none of these, but a program can reach them, and they would cut a long short. */
#define __KILN_NEVER(name)                                                                         \
    template <class... A> long name(A...)                                                          \
    {                                                                                              \
        static_assert(sizeof...(A) < 0, "CUDA's " #name " is not covered on Windows");             \
        return 0;                                                                                  \
    }
#define __KILN_FIRST_NO_LONG(name)                                                                 \
    template <class T, class... A> auto name(T first, A... rest)                                   \
    {                                                                                              \
        static_assert(!is_long<typename target<T>::type>(),                                        \
                      "CUDA's " #name " of a long is not covered on Windows");                     \
        return ::name(first, rest...);                                                             \
    }
#define __KILN_SECOND_NO_LONG(name)                                                                \
    template <class T, class... A> auto name(unsigned mask, T value, A... rest)                    \
    {                                                                                              \
        static_assert(!is_long<T>(), "CUDA's " #name " of a long is not covered on Windows");      \
        return ::name(mask, value, rest...);                                                       \
    }
#define __KILN_EACH_OF(macro, a, b, c, d) macro(a) macro(b) macro(c) macro(d)
__KILN_EACH_OF(__KILN_NEVER, clock, labs, scalbln, scalblnf)
__KILN_EACH_OF(__KILN_NEVER, lrint, lrintf, lround, lroundf)
__KILN_EACH_OF(__KILN_NEVER, make_long1, make_long2, make_long3, make_long4)
__KILN_EACH_OF(__KILN_NEVER, make_ulong1, make_ulong2, make_ulong3, make_ulong4)
__KILN_EACH_OF(__KILN_NEVER, make_long4_16a, make_long4_32a, make_ulong4_16a, make_ulong4_32a)
/* Not every architecture has these, so they cannot be passed on. */
__KILN_EACH_OF(__KILN_NEVER, __shfl, __shfl_down, __shfl_up, __shfl_xor)
__KILN_NEVER(__match_all_sync)
__KILN_NEVER(__match_any_sync)

__KILN_EACH_OF(__KILN_FIRST_NO_LONG, __ldg, __ldca, __ldcg, __ldcs)
__KILN_FIRST_NO_LONG(__ldcv)
__KILN_FIRST_NO_LONG(__ldlu)
__KILN_EACH_OF(__KILN_FIRST_NO_LONG, __stcg, __stcs, __stwb, __stwt)
__KILN_EACH_OF(__KILN_SECOND_NO_LONG, __shfl_sync, __shfl_down_sync, __shfl_up_sync,
               __shfl_xor_sync)

} // namespace __kiln_opencl

namespace __kiln_opencl::__kiln_program
{

template <class... A> int printf(const char *format, A... arguments)
{
    static_assert(!((is_long<A>() || is_long_long<A>()) || ...),
                  "on Windows, printf of a long needs a string literal as its format");
    return __kiln_opencl::printf(format, arguments...);
}

/* It is static, or else linked parts could share the format of two inline functions. */
template <bool IsLiteral, class Literal, class... A>
static int __kiln_printf(Literal literal, const char *format, A... arguments)
{
    if constexpr (IsLiteral) {
        static constexpr wide_format<__kiln_widen(literal(), nullptr)> wide(literal());
        return __kiln_opencl::printf(wide.text, arguments...);
    } else {
        return printf(format, arguments...);
    }
}

#define __KILN_IS_LITERAL(format, ...) __kiln_is_literal(#format)
#define __KILN_GETTER(format, ...) [&] { return format; }
#define printf(...)                                                                                \
    __kiln_printf<__KILN_IS_LITERAL(__VA_ARGS__, )>(__KILN_GETTER(__VA_ARGS__, ), __VA_ARGS__)
