/* clkiln/opencl_as_cuda, in C++: the 16 bits of a half, from and to the other floating types.
 *
 * The GPU has instructions for this. The same in arithmetic serves constant expressions, and
 * compilers for the host. */

namespace __kiln
{

using half_bits = unsigned short;
enum : half_bits { half_sign = 0x8000, half_infinity = 0x7c00, half_least_normal = 0x400 };

constexpr half_bits __kiln_encoded(double x, rounding mode)
{
    if (x != x)
        return half_infinity | 0x200;
    int sign = (x == 0 ? 1 / x : x) < 0 ? half_sign : 0;
    double size = sign ? -x : x;
    bool is_away = mode == (sign ? downward : upward);
    if (size >= 65536)
        return sign | (half_infinity - (mode != to_even && !is_away && size <= DBL_MAX));
    int exponent = 0;
    for (size *= 0x1p24; size >= 2048; size /= 2)
        exponent++;
    int units = int(size); /* of the last place */
    double rest = size - units;
    units += mode == to_even ? rest > 0.5 || (rest == 0.5 && units & 1) : is_away && rest > 0;
    /* The leading bit, and a carry out of it, add to the exponent. */
    return sign | ((exponent << 10) + units);
}

constexpr float __kiln_decoded(half_bits bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? fraction * 0x1p-24f
                                 : (1024 + fraction) * 0x1p-25f * (1 << exponent);
    return bits & half_sign ? -size : size;
}

#ifdef __CUDA_ARCH__

#define __KILN_NARROW(mode, letter)                                                                \
    if constexpr (Mode == mode && is_same<T, double>())                                            \
        asm("cvt.r" #letter ".f16.f64 %0, %1;" : "=h"(bits) : "d"(x));                             \
    else if constexpr (Mode == mode)                                                               \
        asm("cvt.r" #letter ".f16.f32 %0, %1;" : "=h"(bits) : "f"(float(x)));

/* An integer that a float cannot hold is far beyond the largest half, so nothing rounds twice. */
template <rounding Mode, class T> half_bits __kiln_narrow(T x)
{
    half_bits bits;
    __KILN_NARROW(to_even, n)
    __KILN_NARROW(to_zero, z)
    __KILN_NARROW(upward, p)
    __KILN_NARROW(downward, m)
    return bits;
}

inline float __kiln_widen(half_bits bits)
{
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

#else

template <rounding Mode, class T> half_bits __kiln_narrow(T x) { return __kiln_encoded(x, Mode); }
inline float __kiln_widen(half_bits bits) { return __kiln_decoded(bits); }

#endif

} // namespace __kiln
