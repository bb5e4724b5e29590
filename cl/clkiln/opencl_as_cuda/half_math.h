/* clkiln/opencl_as_cuda, in C++: functions of halves. Most are those of floats, rounded. */

namespace __kiln
{

/* Arguments that choose a function's overload for half: halves, and integers beside them. */
template <class... A>
using if_halves = typename when<(is_same<A, half>() || ...) &&
                                ((width<A>() == 1 && !is_float<A>()) && ...)>::type;

inline half __kiln_result(float x) { return x; }
inline int __kiln_result(int x) { return x; }

/* Goes after `name` on floats, and before `name` on vectors. */
#define __KILN_ON_HALVES(name)                                                                     \
    template <class... A, if_halves<A...> * = nullptr> auto name(A... x)                           \
    {                                                                                              \
        return __kiln_result(name(float(half(x))...));                                             \
    }

} // namespace __kiln

namespace __kiln_opencl
{

/* These take precedence. The GPU's conversion to float drops the sign of a NaN. */
inline half fabs(half x) { return __kiln_half(x.__kiln_code & ~half_sign); }
inline int signbit(half x) { return x.__kiln_code >= half_sign; }
inline int isnormal(half x)
{
    return fabs(x).__kiln_code >= half_least_normal && fabs(x).__kiln_code < half_infinity;
}

template <class A, class B, if_halves<A, B> * = nullptr> half copysign(A x, B y)
{
    return signbit(half(y)) ? -fabs(half(x)) : fabs(half(x));
}

template <class A, class B, if_halves<A, B> * = nullptr> half nextafter(A from, B to)
{
    half x = from, y = to;
    if (!(x < y || x > y))
        return x == y ? y : x + y;
    if (x == 0)
        return copysign(__kiln_half(1), y);
    return __kiln_half(x.__kiln_code + ((x < y) == (x > 0) ? 1 : -1));
}

template <class A, class B, class C, if_halves<A, B, C> * = nullptr> half fma(A a, B b, C c)
{
    half x = a, y = b, z = c;
#if __CUDA_ARCH__ >= 530
    asm("fma.rn.f16 %0, %0, %1, %2;"
        : "+h"(x.__kiln_code)
        : "h"(y.__kiln_code), "h"(z.__kiln_code));
    return x;
#else
    return double(x) * double(y) + double(z); /* a float would round twice */
#endif
}
template <class A, class B, class C, if_halves<A, B, C> * = nullptr> half mad(A x, B y, C z)
{
    return fma(x, y, z);
}

} // namespace __kiln_opencl
