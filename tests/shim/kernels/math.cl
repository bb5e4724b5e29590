/* The math, common, geometric and relational functions. */
#include "record.h"

#define ONE(f) NEAR(f(x)); NEAR(f((double)x))
#define TWO(f) NEAR(f(x, y)); NEAR(f((double)x, (double)y))
#define ROUGH(f) NEAR(1 + native_##f(mild) / 64); NEAR(1 + half_##f(mild) / 256)
#define TEST(f) INT(f(x)); INTS(int, 2, f(v.xy))
#define COMPARE(f) INT(f(x, y)); INTS(long, 2, f((double2)(x, y), (double2)(y, 1)))

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    float x = A_REAL(0), y = A_REAL(1), mild = 0.25f + item / 32.0f;
    float4 v = (float4)(x, y, 1, A_REAL(2)), tame = (float4)(mild, -2, item, 0.5f);

    ONE(acos); ONE(acosh); ONE(asin); ONE(asinh); ONE(atan); ONE(atanh); ONE(cbrt); ONE(ceil);
    ONE(cos); ONE(cosh); ONE(erf); ONE(erfc); ONE(exp); ONE(exp10); ONE(exp2); ONE(expm1);
    ONE(fabs); ONE(floor); ONE(log); ONE(log10); ONE(log1p); ONE(log2); ONE(logb); ONE(rint);
    ONE(round); ONE(rsqrt); ONE(sin); ONE(sinh); ONE(sqrt); ONE(tan); ONE(tanh); ONE(trunc);
    ONE(degrees); ONE(radians); ONE(sign);
    TWO(atan2); TWO(fdim); TWO(fmax); TWO(fmin); TWO(fmod); TWO(hypot); TWO(pow); TWO(powr);
    TWO(remainder); TWO(step);
    ROUGH(cos); ROUGH(sin); ROUGH(tan); ROUGH(exp); ROUGH(exp2); ROUGH(exp10); ROUGH(log);
    ROUGH(log2); ROUGH(log10); ROUGH(sqrt); ROUGH(rsqrt); ROUGH(recip);
    NEAR(1 + (native_divide(mild, 3.0f) + native_powr(mild, 2.0f) + half_powr(mild, 2.0f)) / 256);
    NEAR(2 + sinpi(mild) + cospi(mild) + lgamma(mild) + tgamma(mild));
    REAL(nextafter(mild, x));
    REAL(copysign(mild, y == y ? y : 1));
    REAL(fma(mild, 3.3f, -1.0f));
    NEAR(pown(x, item - 16));
    NEAR(pown(-1.0f, 16777217 + item));
    INT(sizeof(pow(x, 2)));

    float whole;
    int exponent;
    float4 wholes;
    REAL(fract(x, &whole) + 0.0f); /* PoCL loses the sign of -0 */
    REAL(whole);
    REAL(modf(x, &whole));
    REAL(frexp(mild * 100, &exponent));
    INT(exponent);
    NEARS(float, 4, sincos(tame, &wholes));
    NEARS(float, 4, wholes);
    REALS(float, 4, ldexp(tame, item));
    NEARS(float, 4, sqrt(v));
    NEARS(float, 4, fmax(v, 0.5f));
    NEARS(float, 4, mad(tame, tame, (float4)(1)));
    NEARS(float, 4, mix(tame, tame.wzyx, 0.25f));
    NEARS(float, 4, smoothstep(0.0f, 2.0f, tame));
    REALS(float, 4, step(mild, tame));
    REALS(float, 4, clamp(v + 1, -1.0f, 2.0f));
    REALS(float, 4, min(tame, 1.0f) + max(tame, tame.yxwz));

    NEAR(dot(tame, tame.wwzz) + dot(mild, mild));
    NEARS(float, 3, cross(tame.xyz, (float3)(1, 8, -4)));
    NEARS(float, 4, cross(tame, (float4)(1, 8, -4, 3)));
    NEAR(length(tame) + distance(tame.xy, tame.zw) + length(-mild));
    NEAR(length(tame * 1e30f));
    NEAR(length(tame * 1e-30f));
    NEARS(float, 3, normalize(tame.xyz));
    NEARS(float, 3, normalize(tame.xyz * 1e30f));
    float2 unit = normalize((float2)(item & 1 ? INFINITY : 0, item & 2));
#ifndef CLKILN_OPENCL_AS_CUDA
    if (item & 1 && isnan(unit.x)) /* NVIDIA's OpenCL, against the specification */
        unit = (float2)(1, 0);
#endif
    NEARS(float, 2, unit);
#if defined(CLKILN_OPENCL_AS_CUDA) /* the root of a sum that is NaN */
    INT(isnan(length((float2)(NAN, INFINITY))));
#else
    INT(1);
#endif
    NEAR(1 + (fast_length(tame) + fast_distance(tame.xy, tame.zw) + fast_normalize(tame).x) / 256);

    TEST(isnan); TEST(isinf); TEST(isfinite); TEST(isnormal);
    INTS(int, 4, signbit(tame * -1) + signbit(-mild));
    COMPARE(isequal); COMPARE(isnotequal); COMPARE(isgreater); COMPARE(isgreaterequal);
    COMPARE(isless); COMPARE(islessequal); COMPARE(islessgreater); COMPARE(isordered);
    COMPARE(isunordered);
    REALS(float, 4, select(v, tame, v < tame));
    REALS(float, 4, select(v, tame, (uint4)(1, 0x80000000, 0, item)));
    REAL(select(x, y, item & 1));
    REAL(bitselect(mild, -2.0f, -0.0f));

    REAL(M_E + M_LOG2E + M_LOG10E + M_LN2 + M_LN10 + M_PI + M_PI_2 + M_PI_4 + M_1_PI + M_2_PI);
    REAL(M_2_SQRTPI + M_SQRT2 + M_SQRT1_2 + M_PI_F + M_E_F + M_LN2_F + FLT_EPSILON);
    REAL(FLT_MAX); REAL(FLT_MIN); REAL(DBL_MAX); REAL(DBL_MIN); REAL(DBL_EPSILON); REAL(HUGE_VAL);
}
