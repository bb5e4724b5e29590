/* clkiln/opencl_as_cuda, in C++: qualifiers, attributes, local memory and sizeof.
 *
 * A bare `global` is blanked instead of defined, since CUDA's __global__ expands to that word. */

namespace __kiln
{

template <class T> struct pointers {
    enum { are_held = false };
};
template <class T> struct pointers<T *> {
    enum { are_held = true };
};
template <class T> struct pointers<T *volatile> : pointers<T *> {
};
template <class T, unsigned long N> struct pointers<T[N]> : pointers<T> {
};

/* A kernel's `local` argument arrives as an offset into the launch's dynamic shared memory. */
alignas(128) extern __shared__ char dynamic_memory[];

template <class T> T *__kiln_at_offset(T *offset)
{
    return (T *)(dynamic_memory + (unsigned)(unsigned long)offset);
}

/* Whether C may give an expression another size than C++: it makes a comparison an int, and after
 * ?: or a comma it widens a char and takes an array as a pointer. */
constexpr bool __kiln_may_differ(const char *text, unsigned long size)
{
    int subscripts = 0;
    int parentheses = 0;
    for (char before = 0; *text; before = *text++) {
        char c = *text;
        subscripts += (c == '[') - (c == ']');
        parentheses += (c == '(') - (c == ')');
        bool compares = c == '<' || c == '=' || c == '!' || (c == '>' && before != '-') ||
                        (c == before && (c == '&' || c == '|'));
        if (!subscripts && ((compares && size == 1) || c == '?' || (c == ',' && !parentheses)))
            return true;
    }
    return false;
}

template <unsigned long Size, bool MayDiffer> constexpr unsigned long __kiln_size()
{
    static_assert(!MayDiffer, "sizeof of a comparison, of ?: or of a comma is not covered");
    return Size;
}

} // namespace __kiln

template <class T> constexpr bool __kiln_holds_pointers() { return __kiln::pointers<T>::are_held; }

/* The source is OpenCL C, and must take the branches that it takes there. */
#undef __cplusplus
#undef __CUDACC__
#undef __CUDACC_RTC__
#undef __CUDA_ARCH__
#undef __NVCC__
#undef CUDART_VERSION
#undef assert

#define sizeof(...)                                                                                \
    (__kiln::__kiln_size<sizeof(__VA_ARGS__), __kiln::__kiln_may_differ(__KILN_TEXT(__VA_ARGS__),  \
                                                                        sizeof(__VA_ARGS__))>())
#define register
#define _Alignof alignof
#define _Static_assert static_assert

/* Fails wherever it stands. clkiln makes one message of the two. */
#define __KILN_REFUSE(construct)                                                                   \
    _Pragma(__KILN_TEXT(message("__kiln_refused " construct))) _Pragma("__kiln_refused")
#define __KILN_CHARACTER(constant) (+constant)

/* What looks like a tag may be a macro for an attribute, or for nothing. */
#define __KILN_TAG(name) __KILN_TAG_NOW(name)
#define __KILN_TAG_NOW(name) __kiln_tag_##name
#define __kiln_tag___attribute__ __attribute__
#define __kiln_tag_

#define __kernel extern "C" __global__
#define kernel __kernel
#define __global
#define __private
#define private
#define __constant const
#define constant const
#define __const const
#define restrict __restrict__

/* In C, each file calls its own inline function. A C++ linker would keep one of those that share a
 * name. A kernel's size is defined wherever the kernel is declared, so there one must be kept. */
#ifdef __CUDACC_RDC__
#define inline inline __attribute__((always_inline))
#define __inline inline
#define __KILN_IN_EACH_PART __inline__
#define __KILN_VISIBLE extern
#else
#define __KILN_IN_EACH_PART
#define __KILN_VISIBLE
#endif

/* A launch bound is only a maximum, so the exact size is left where the launcher looks for it. The
 * attribute gets its prefix, and so compiles, only where that was done. */
#define __kiln_reqd_work_group_size(x, y, z) launch_bounds((x) * (y) * (z))
#define __KILN_GROUP_SIZE(name, ...)                                                               \
    extern "C" {                                                                                   \
    __KILN_IN_EACH_PART __device__ unsigned __KILN_JOIN(__kiln_group_size_,                        \
                                                        name)[3] = {__VA_ARGS__};                  \
    }
#define work_group_size_hint(x, y, z)
#define vec_type_hint(type)

#ifdef __KILN_NO_CONTRACTION
#define __KILN_CONTRACTION_OFF
#else
#define __KILN_CONTRACTION_OFF static_assert(false, "FP_CONTRACT OFF needs the math mode strict");
#endif

/* `local` makes a variable shared, but must vanish from the target of a pointer. So by itself it is
 * an error. Where the declarator shows which is meant, each word that may stand for it is wrapped
 * in a macro below, which finds it by its commas. */
#define __local local_is_not_covered_here, 0,
#define local __local
#define local_is_not_covered_here()

#define __KILN_4TH(a, b, c, d, ...) d
#define __KILN_CHOOSE(yes, no, ...) __KILN_4TH(__VA_ARGS__, yes, no, no, )
#define __KILN_REPLACE(meaning, before, zero, after) before() meaning after
#define __KILN_KEEP(meaning, ...) __VA_ARGS__
#define __KILN_DROP(...)
#define __KILN_LOCAL_AS(meaning, ...)                                                              \
    __KILN_CHOOSE(__KILN_REPLACE, __KILN_KEEP, __VA_ARGS__)(meaning, __VA_ARGS__)
#define __KILN_IF_LOCAL(...) __KILN_CHOOSE(__KILN_BARE, __KILN_DROP, __VA_ARGS__)

#define __KILN_TARGET(...) __KILN_LOCAL_AS(, __VA_ARGS__)
#define __KILN_VARIABLE(...) __KILN_LOCAL_AS(__shared__, __VA_ARGS__)

/* In these, the last arguments are the words that may stand for `local`. */

/* A macro for the type may have hidden a star. */
#define __KILN_NO_POINTER(name, ...)                                                               \
    __KILN_IF_LOCAL(__VA_ARGS__)                                                                   \
    (; static_assert(!__kiln_holds_pointers<decltype(name)>(),                                     \
                     "write the * of a local pointer in its declaration"))

/* A function that is a kernel after all, by a macro, would leave its offsets unconverted. So one
 * with a local parameter becomes noexcept, which no kernel may be. */
#define __KILN_GUARD(...) __KILN_IF_LOCAL(__VA_ARGS__)(noexcept, )
#define __KILN_NO_KERNEL(guards) __KILN_2ND(, guards, )

#define __KILN_PARAMETER(number, name, ...) __KILN_CHOOSE(__kiln_offset_##number, name, __VA_ARGS__)
#define __KILN_BIND(number, name, ...)                                                             \
    __KILN_IF_LOCAL(__VA_ARGS__)(auto name = __kiln::__kiln_at_offset(__kiln_offset_##number);)
