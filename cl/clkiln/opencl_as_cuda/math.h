/* clkiln/opencl_as_cuda, in C++: the math and common functions. Each has exactly OpenCL's
 * scalar overloads, so that pow(x, 2) stays a float where CUDA's would not. */

namespace __kiln_opencl
{

#define __KILN_FROM_CUDA(name, parameters)                                                         \
    inline float name(parameters(float)) { return ::name##f(parameters()); }                       \
    inline double name(parameters(double)) { return ::name(parameters()); }                        \
    __KILN_ON_HALVES(name)                                                                         \
    __KILN_ON_VECTORS(name, name(x...))
#define __KILN_CUDA_1(name) __KILN_FROM_CUDA(name, __KILN_ONE)
#define __KILN_CUDA_2(name) __KILN_FROM_CUDA(name, __KILN_TWO)

__KILN_CUDA_1(acos)
__KILN_CUDA_1(acosh)
__KILN_CUDA_1(asin)
__KILN_CUDA_1(asinh)
__KILN_CUDA_1(atan)
__KILN_CUDA_1(atanh)
__KILN_CUDA_1(cbrt)
__KILN_CUDA_1(ceil)
__KILN_CUDA_1(cos)
__KILN_CUDA_1(cosh)
__KILN_CUDA_1(cospi)
__KILN_CUDA_1(erf)
__KILN_CUDA_1(erfc)
__KILN_CUDA_1(exp)
__KILN_CUDA_1(exp10)
__KILN_CUDA_1(exp2)
__KILN_CUDA_1(expm1)
__KILN_CUDA_1(fabs)
__KILN_CUDA_1(floor)
__KILN_CUDA_1(lgamma)
__KILN_CUDA_1(log)
__KILN_CUDA_1(log10)
__KILN_CUDA_1(log1p)
__KILN_CUDA_1(log2)
__KILN_CUDA_1(logb)
__KILN_CUDA_1(rint)
__KILN_CUDA_1(round)
__KILN_CUDA_1(rsqrt)
__KILN_CUDA_1(sin)
__KILN_CUDA_1(sinh)
__KILN_CUDA_1(sinpi)
__KILN_CUDA_1(sqrt)
__KILN_CUDA_1(tan)
__KILN_CUDA_1(tanh)
__KILN_CUDA_1(tgamma)
__KILN_CUDA_1(trunc)
__KILN_CUDA_2(atan2)
__KILN_CUDA_2(copysign)
__KILN_CUDA_2(fdim)
__KILN_CUDA_2(fmax)
__KILN_CUDA_2(fmin)
__KILN_CUDA_2(fmod)
__KILN_CUDA_2(hypot)
__KILN_CUDA_2(nextafter)
__KILN_CUDA_2(remainder)
__KILN_FROM_CUDA(fma, __KILN_THREE)

inline float pow(float x, float y)
{
#ifdef __FAST_RELAXED_MATH__
    /* CUDA's is then exp2(y * log2(x)), but OpenCL's still takes whole powers of any x. */
    if (y == rint(y)) {
        float size = y == 0 ? 1 : ::powf(fabs(x), y);
        return y == 2 * rint(y / 2) ? size : copysign(size, x);
    }
#endif
    return ::powf(x, y);
}
inline double pow(double x, double y) { return ::pow(x, y); }
__KILN_ON_HALVES(pow)
__KILN_ON_VECTORS(pow, pow(x...))

/* CUDA has these names with other meanings. */
void ilogb(...) = delete;
void nan(...) = delete;
void remquo(...) = delete;

#define __KILN_FORMULAS(T, below_one)                                                              \
    inline T mad(T x, T y, T z) { return x * y + z; }                                              \
    inline T mix(T x, T y, T share) { return x + (y - x) * share; }                                \
    inline T degrees(T x) { return x * T(180 / M_PI); }                                            \
    inline T radians(T x) { return x * T(M_PI / 180); }                                            \
    inline T step(T edge, T x) { return x < edge ? 0 : 1; }                                        \
    inline T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == x ? x : 0; }                         \
    inline T ldexp(T x, int n) { return ::ldexp(x, n); }                                           \
    inline T pown(T x, int n)                                                                      \
    {                                                                                              \
        /* A float cannot hold every int. */                                                       \
        return T(n == short(n) ? pow(x, T(n)) : pow(double(x), double(n)));                        \
    }                                                                                              \
    inline T powr(T x, T y)                                                                        \
    {                                                                                              \
        bool has_no_limit = y == 0 ? x == 0 || x == INFINITY : x == 1 && fabs(y) == INFINITY;      \
        return x >= 0 && y == y && !has_no_limit ? pow(fabs(x), y) : NAN;                          \
    }                                                                                              \
    inline T smoothstep(T low, T high, T x)                                                        \
    {                                                                                              \
        T t = clamp((x - low) / (high - low), T(0), T(1));                                         \
        return t * t * (3 - 2 * t);                                                                \
    }                                                                                              \
    inline T sincos(T x, T *cosine) { return *cosine = cos(x), sin(x); }                           \
    inline T modf(T x, T *whole) { return ::modf(x, whole); }                                      \
    inline T frexp(T x, int *exponent) { return ::frexp(x, exponent); }                            \
    inline T fract(T x, T *whole)                                                                  \
    {                                                                                              \
        *whole = floor(x);                                                                         \
        if (fabs(x) == INFINITY)                                                                   \
            return copysign(T(0), x);                                                              \
        return x == 0 || x != x ? x : fmin(x - floor(x), below_one);                               \
    }
__KILN_FORMULAS(float, 0x1.fffffep-1f)
__KILN_FORMULAS(double, 0x1.fffffffffffffp-1)

#define __KILN_LANEWISE(name) __KILN_ON_VECTORS(name, name(x...))
#define __KILN_BEYOND_FLOATS(name) __KILN_ON_HALVES(name) __KILN_LANEWISE(name)
__KILN_BEYOND_FLOATS(mad)
__KILN_BEYOND_FLOATS(mix)
__KILN_BEYOND_FLOATS(degrees)
__KILN_BEYOND_FLOATS(radians)
__KILN_BEYOND_FLOATS(step)
__KILN_BEYOND_FLOATS(sign)
__KILN_BEYOND_FLOATS(powr)
__KILN_BEYOND_FLOATS(smoothstep)

#ifndef __KILN_WITHOUT_HALF
template <class T> if_half<T> ldexp(T x, int n) { return ldexp(float(x), n); }
template <class T> if_half<T> pown(T x, int n) { return pown(float(x), n); }
template <class T> if_half<T> frexp(T x, int *exponent) { return frexp(float(x), exponent); }
#define __KILN_HALF_WITH_OUTPUT(name, largest)                                                     \
    template <class T> if_half<T> name(T x, half *output)                                          \
    {                                                                                              \
        float wide, result = name(float(x), &wide);                                                \
        *output = wide;                                                                            \
        return result > largest ? largest : result;                                                \
    }
__KILN_HALF_WITH_OUTPUT(sincos, 1)
__KILN_HALF_WITH_OUTPUT(modf, 1)
__KILN_HALF_WITH_OUTPUT(fract, 0x1.ffcp-1f)
#endif

#define __KILN_WITH_INT(name)                                                                      \
    template <class T, int N> vec<T, N> name(vec<T, N> x, given<vec<int, N>> n)                    \
    {                                                                                              \
        return __kiln_map<vec<T, N>>([](T lane, int m) { return name(lane, m); }, x, n);           \
    }
__KILN_WITH_INT(ldexp)
__KILN_WITH_INT(pown)

#define __KILN_WITH_OUTPUT(name, Output)                                                           \
    template <class T, int N> vec<T, N> name(vec<T, N> x, vec<Output, N> *output)                  \
    {                                                                                              \
        for (int i = 0; i < N; i++)                                                                \
            x[i] = name(x[i], &(*output)[i]);                                                      \
        return x;                                                                                  \
    }
__KILN_WITH_OUTPUT(sincos, T)
__KILN_WITH_OUTPUT(modf, T)
__KILN_WITH_OUTPUT(fract, T)
__KILN_WITH_OUTPUT(frexp, int)

/* The accuracy of native_ is the device's own affair; half_ has a bound that `precise` keeps. */
#define __KILN_ROUGH(name, parameters, quick, precise)                                             \
    inline float native_##name(parameters(float)) { return quick; }                                \
    inline float half_##name(parameters(float)) { return precise; }                                \
    __KILN_LANEWISE(native_##name)                                                                 \
    __KILN_LANEWISE(half_##name)
#define __KILN_INTRINSIC(name) __KILN_ROUGH(name, __KILN_ONE, ::__##name##f(x), name(x))
#define __KILN_NO_INTRINSIC(name) __KILN_ROUGH(name, __KILN_ONE, name(x), name(x))
__KILN_INTRINSIC(cos)
__KILN_INTRINSIC(sin)
__KILN_INTRINSIC(tan)
__KILN_INTRINSIC(exp)
__KILN_INTRINSIC(exp10)
__KILN_INTRINSIC(log)
__KILN_INTRINSIC(log2)
__KILN_INTRINSIC(log10)
__KILN_NO_INTRINSIC(exp2)
__KILN_NO_INTRINSIC(sqrt)
__KILN_NO_INTRINSIC(rsqrt)
__KILN_ROUGH(recip, __KILN_ONE, ::__fdividef(1, x), 1 / x)
__KILN_ROUGH(divide, __KILN_TWO, ::__fdividef(x, y), x / y)
__KILN_ROUGH(powr, __KILN_TWO, ::__powf(x, y), powr(x, y))

} // namespace __kiln_opencl
