/* The functions of halves. A driver without cl_khr_fp16 computes in float, and rounds by storing. */
#include "record.h"

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define REAL_TYPE(N) half##N
#define MASK_TYPE(N) short##N
#define ROUNDED(mode, value) convert_half##mode(value)
#define EITHER(with_half, without) (with_half)
#else
#define REAL_TYPE(N) float##N
#define MASK_TYPE(N) int##N
#define ROUNDED(mode, value) (vstore_half##mode((double)(value), 0, stored), vload_half(0, stored))
#define EITHER(with_half, without) (without)
#endif
typedef REAL_TYPE() real;
typedef REAL_TYPE(2) real2;
typedef REAL_TYPE(3) real3;
typedef REAL_TYPE(4) real4;
typedef MASK_TYPE() mask;
typedef MASK_TYPE(4) mask4;

#define EXACT(value) REAL(ROUNDED(, value))
#define CLOSE(value)                                                                               \
    out = put(out, __LINE__, RECORD_NEAR_HALF, as_ulong((double)ROUNDED(, value)))
#define EXACTS(N, value) LANES(EXACT, real, N, value)
#define CLOSES(N, value) LANES(CLOSE, real, N, value)
#define TYPED(value) CLOSE(value); INT(sizeof(value) == sizeof(real))
#define ONE(f) TYPED(f(x))
#define TWO(f) TYPED(f(x, y))
#define TEST(f) INT(f(x)); INTS(mask, 4, f(v))
#define COMPARE(f) INT(f(x, y)); INTS(mask, 4, f(v, v.ywzx))
#define CONVERT(mode)                                                                              \
    REAL(ROUNDED(mode, A_REAL(1))); REAL(ROUNDED(mode, A_REAL(1) / 3.0));                          \
    REAL(ROUNDED(mode, AN_INTEGER(0))); REAL(ROUNDED(mode, -2033 - item));                         \
    INT(convert_char_sat##mode(x)); INT(convert_int##mode(mild * -8));                             \
    INTS(ushort, 2, convert_ushort2_sat##mode(v.xy))

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    ushort code;
    half *stored = (half *)&code;
    real x = ROUNDED(, A_REAL(0)), y = ROUNDED(, A_REAL(1)), mild = 0.25f + item / 32.0f;
    real4 v = (real4)(x, y, 1, -x), tame = (real4)(mild, -2, item, (real)0.5f);

    /* One macro makes all of these, so a few stand for the rest. */
    ONE(ceil); ONE(exp); ONE(fabs); ONE(logb); ONE(rsqrt); ONE(sqrt); ONE(degrees); ONE(sign);
    TWO(fdim); TWO(fmax); TWO(hypot); TWO(powr); TWO(step);
    TYPED(pow(x, 2)); TYPED(pown(x, item - 16)); TYPED(ldexp(x, item - 24));
    TYPED(mad(mild, mild, mild)); TYPED(copysign(mild, 16 - item));
    TYPED(min(mild, (real)1)); TYPED(max(mild, (real)1)); TYPED(clamp(mild, (real)0.5f, (real)1));
    INT(sizeof(half_sqrt(mild))); INT(sizeof(native_exp(mild)));

    /* The product is a tie, which only a sum that is rounded once breaks the right way. */
    real tiny = (item - 16) * 0x1p-24f;
    EXACT(EITHER(fma((real)3, (real)683, tiny), 2049.0 + tiny));
    EXACT(EITHER(nextafter(mild + 2, 9), mild + 2 + 0x1p-9f));
    EXACT(EITHER(nextafter(tiny, (real)-1), tiny - 0x1p-24f));
    INT(EITHER(isnormal(tiny * 128), fabs(tiny * 128) >= 0x1p-14f));
    INT(EITHER(signbit(as_half((ushort)(0x7e00 | item << 15))), item & 1));

    real whole;
    real4 wholes;
    int exponent;
    EXACT(EITHER(fract(tiny, &whole), fmin(fract(tiny, &whole), 0x1.ffcp-1f)));
    EXACT(whole);
    EXACT(modf(x, &whole)); EXACT(whole);
    EXACT(frexp(mild * 16, &exponent)); INT(exponent);
    CLOSES(4, sincos(tame, &wholes)); CLOSES(4, wholes);
    EXACTS(4, ldexp(tame, (int4)(item - 16))); CLOSES(4, sqrt(v)); EXACTS(4, fabs(v));
    EXACTS(4, fmax(v, mild)); EXACTS(4, fma(tame, tame, (real4)(1)));
    CLOSES(4, mix(tame, tame * 2, (real)0.25f)); CLOSES(4, smoothstep((real)0, (real)2, tame));
    EXACTS(4, step(mild, tame)); EXACTS(4, clamp(tame, (real)-1, (real)2));

    TYPED(dot(tame, tame)); TYPED(length(mild));
    TYPED(length(tame * 1024)); TYPED(length(tame / 8192)); TYPED(distance(tame.xy, tame.zw));
    CLOSES(3, normalize(tame.xyz * 1024)); EXACTS(3, cross(tame.xyz, (real3)(1, 8, -4)));

    TEST(isnan); TEST(isinf); TEST(isfinite); TEST(isnormal); INTS(mask, 4, signbit(-tame));
    COMPARE(isequal); COMPARE(isless); COMPARE(islessgreater); COMPARE(isunordered);
    INT(any(v < tame)); INT(all(v < tame));
    EXACTS(4, select(v, tame, v < tame)); EXACT(select(x, y, (mask)(item & 1)));
    EXACT(bitselect(mild, (real)-2, (real)-0.0f));
#ifdef CLKILN_OPENCL_AS_CUDA /* Intel's CPU runtime fails to link these */
    EXACTS(4, shuffle(v, (ushort4)(3, 1, 0, 6))); TYPED(dot(mild, mild));
#else
    EXACTS(4, v.wyxz); TYPED(mild * mild);
#endif

    CONVERT(); CONVERT(_rte); CONVERT(_rtz); CONVERT(_rtp); CONVERT(_rtn);
    REALS(float, 4, convert_float4(v)); REAL(convert_double(x));
    EXACTS(2, EITHER(convert_half2_rtp((int2)(2049, item)), (real2)(2050, item)));
    real row[8] = {0};
    vstore3(tame.xyz, 1, row);
    EXACTS(4, vload4(0, row + 2));
}
