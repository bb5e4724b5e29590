/* clkiln/opencl_as_cuda, in C++: the 16 bits of a half, from and to the other floating types.
 *
 * The GPU has instructions for this. The same in integers serves constant expressions, and
 * compilers for the host. */

namespace __kiln
{

using half_bits = unsigned short;
enum : half_bits { half_sign = 0x8000, half_infinity = 0x7c00, half_least_normal = 0x400 };

constexpr half_bits __kiln_encoded(double x, rounding mode)
{
    unsigned long bits = __builtin_bit_cast(unsigned long, x);
    unsigned long fraction = bits & ((1UL << 52) - 1);
    int sign = bits >> 48 & half_sign, exponent = int(bits >> 52 & 0x7ff) - 1023;
    bool is_away = mode == (sign ? downward : upward);
    if (exponent == 1024)
        return sign | half_infinity | (fraction ? 0x200 : 0);
    if (exponent > 15)
        return sign | (mode == to_even || is_away ? half_infinity : half_infinity - 1);
    int dropped = exponent > -15 ? 42 : exponent > -35 ? 28 - exponent : 63;
    unsigned long significand = exponent > -1023 ? fraction | 1UL << 52 : fraction;
    unsigned long kept = significand >> dropped, rest = significand << (64 - dropped);
    kept += mode == to_even ? (rest | (kept & 1)) > 1UL << 63 : is_away && rest;
    /* The leading bit, and a carry out of it, add to the exponent. */
    return sign | ((exponent > -15 ? (exponent + 14) << 10 : 0) + kept);
}

constexpr float __kiln_decoded(half_bits bits)
{
    unsigned size = bits & ~half_sign, bias = size < half_infinity ? 127 - 15 : 255 - 31;
    unsigned wide = size < half_least_normal ? __builtin_bit_cast(unsigned, size * 0x1p-24f)
                                             : (size << 13) + (bias << 23);
    return __builtin_bit_cast(float, wide | unsigned(bits & half_sign) << 16);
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
