/* clkiln/opencl_as_cuda, in C++: the type half of cl_khr_fp16, its literals and its operators. */

namespace __kiln
{

template <class S> using if_builtin = decltype(typename when<!__is_class(S), S>::type() * 1);

struct half {
    half_bits __kiln_code;

    half() = default;

    template <class S, class Number = if_builtin<S>>
    constexpr half(S x)
        : __kiln_code(__builtin_is_constant_evaluated() ? __kiln_encoded(x, to_even)
                                                        : __kiln_narrow<to_even>(Number(x)))
    {
    }

    constexpr operator float() const
    {
        return __builtin_is_constant_evaluated() ? __kiln_decoded(__kiln_code)
                                                 : __kiln_widen(__KILN_GET(__kiln_code));
    }
    operator float() const volatile { return __kiln_widen(__KILN_GET(__kiln_code)); }

    /* As templates, these leave the plain copy trivial. */
    template <class = void>
    half(const volatile half &other) : __kiln_code(__KILN_GET(other.__kiln_code))
    {
    }
    template <class = void> half operator=(half other) volatile
    {
        __KILN_SET(__kiln_code, other.__kiln_code);
        return other;
    }
};

constexpr half __kiln_half(int bits)
{
    half x{};
    x.__kiln_code = half_bits(bits);
    return x;
}

/* C's usual conversions: a half ranks above every integer, and below float. */
template <class A, class B, class = void> struct usual {
};
template <class B> struct usual<half, B, decltype(void(if_builtin<B>()))> {
    using type = half;
};
template <class A> struct usual<A, half, decltype(void(if_builtin<A>()))> : usual<half, A> {
};
template <> struct usual<half, half> : usual<half, int> {
};
template <> struct usual<half, float> : when<true, float> {
};
template <> struct usual<half, double> : when<true, double> {
};

template <class T> struct plain : when<true, T> {
};
template <class T> struct plain<volatile T> : plain<T> {
};

/* A float has more than twice a half's digits, so to round its result gives the nearest half. */
#if __CUDA_ARCH__ >= 530
#define __KILN_INSTRUCTION(name, op)                                                               \
    inline half __kiln_##name(half a, half b)                                                      \
    {                                                                                              \
        asm(#name ".rn.f16 %0, %0, %1;" : "+h"(a.__kiln_code) : "h"(b.__kiln_code));               \
        return a;                                                                                  \
    }
#else
#define __KILN_INSTRUCTION(name, op)                                                               \
    inline half __kiln_##name(half a, half b) { return float(a) op float(b); }
#endif
__KILN_INSTRUCTION(add, +)
__KILN_INSTRUCTION(sub, -)
__KILN_INSTRUCTION(mul, *)
inline half __kiln_div(half a, half b) { return float(a) / float(b); }

#define __KILN_HALF_ARITHMETIC(name, op)                                                           \
    template <class A, class B, class T = typename usual<A, B>::type>                              \
    constexpr T operator op(A a, B b)                                                              \
    {                                                                                              \
        if constexpr (is_float<T>())                                                               \
            return T(a) op T(b);                                                                   \
        else if (__builtin_is_constant_evaluated())                                                \
            return float(T(a)) op float(T(b));                                                     \
        else                                                                                       \
            return __kiln_##name(a, b);                                                            \
    }                                                                                              \
    template <class A, class B, class T = typename plain<A>::type,                                 \
              class = typename usual<T, B>::type>                                                  \
    T operator op##=(A &a, B b)                                                                    \
    {                                                                                              \
        T result = T(__KILN_GET(a) op b);                                                          \
        __KILN_SET(a, result);                                                                     \
        return result;                                                                             \
    }
__KILN_HALF_ARITHMETIC(add, +)
__KILN_HALF_ARITHMETIC(sub, -)
__KILN_HALF_ARITHMETIC(mul, *)
__KILN_HALF_ARITHMETIC(div, /)

/* An integer is rounded first: 2048.0h == 2049. */
#define __KILN_HALF_COMPARISON(op)                                                                 \
    template <class A, class B, class T = typename usual<A, B>::type>                              \
    constexpr bool operator op(A a, B b)                                                           \
    {                                                                                              \
        using Wide = decltype(T() * 1.0f);                                                         \
        return Wide(T(a)) op Wide(T(b));                                                           \
    }
__KILN_HALF_COMPARISON(==)
__KILN_HALF_COMPARISON(!=)
__KILN_HALF_COMPARISON(<)
__KILN_HALF_COMPARISON(>)
__KILN_HALF_COMPARISON(<=)
__KILN_HALF_COMPARISON(>=)

/* Since anything converts to half, a plain parameter would draw in other types. */
template <class T>
using if_half = typename when<is_same<typename plain<T>::type, half>(), half>::type;

template <class T> constexpr if_half<T> operator+(T x) { return x; }
template <class T> constexpr if_half<T> operator-(T x)
{
    return __kiln_half(x.__kiln_code ^ half_sign);
}

#define __KILN_HALF_STEP(op, change)                                                               \
    template <class T> if_half<T> operator op(T &x) { return x += change; }                        \
    template <class T> if_half<T> operator op(T &x, int)                                           \
    {                                                                                              \
        half before = __KILN_GET(x);                                                               \
        __KILN_SET(x, before + change);                                                            \
        return before;                                                                             \
    }
__KILN_HALF_STEP(++, 1)
__KILN_HALF_STEP(--, -1)

/* What C passes for the dots of printf. */
inline double __kiln_promoted(half x) { return x; }

} // namespace __kiln

namespace __kiln_opencl
{

using __kiln::half;
__KILN_VECTOR_TYPES(half)

} // namespace __kiln_opencl
