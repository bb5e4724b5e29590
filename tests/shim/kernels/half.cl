/* The type half in the language itself. It calls no function of the library, so that Clang alone
 * can be the reference. No product is added in its own expression, where it might be fused. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#include "record.h"

#define TYPED(value) REAL(value); INT(sizeof(value))
#define OPERATOR(op)                                                                               \
    TYPED(x op y); TYPED(x op n); TYPED(big op x); TYPED(x op f); TYPED(d op x);                   \
    z = x; REAL(z op##= y); z = x; REAL(z op##= f); z = x; z op##= n; REAL(z);                     \
    z = x; z op##= d; REAL(z); g = f; g op##= x; REAL(g);                                          \
    i = 2049 + item; i op##= mild; INT(i);                                                         \
    REALS(half, 2, v.xy op v.zw); REALS(half, 2, n op v.lo); w = v; w op##= y; REAL(w.x)
#define COMPARISON(op)                                                                             \
    INT(x op y); INT(2048.0h op 2033 + item); INT(x op f); INT(d op x);                            \
    INTS(short, 2, v.xy op v.zw); INTS(short, 2, v.hi op 1)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define LAYOUT(T) INT(sizeof(T)); INT(__alignof__(T))

typedef half real;
typedef half4 real4;
typedef struct {
    char tag;
    half weight;
    half3 place;
} particle;
typedef struct __attribute__((packed)) {
    half scale;
    uchar codes[4];
} block;
enum { THIRD = 3 };

constant half table[] = {1, 0.1f, 0.2, -1.5h, 1.0h / 3, 65519, 65520, 0x1p-25, 0x1.01p-25, 6e-8H};
constant half4 constant_vector = (half4)(1, 0.1h, -2.0f, 1e3h);
constant particle particles[2] = {{1, 0.3f, (half3)(1, 2, 3)}, {2}};

static real twice(real a) { return 2 * a; }
static float widened(float a) { return a; }
static void add_to(local half *sum, half a) { *sum += a; }

kernel void check(PARAMETERS, local half *first, local long *second)
{
    BEGIN;
    float f = A_REAL(1), g;
    double d = A_REAL(2) / 3.0;
    long big = AN_INTEGER(0);
    int n = 2033 + item, i;
    half x = A_REAL(0), y = A_REAL(3), z, mild = 0.25h + (half)item / 32;
    half4 v = (half4)(x, y, mild, 3), w;

    OPERATOR(+); OPERATOR(-); OPERATOR(*); OPERATOR(/);
    COMPARISON(==); COMPARISON(!=); COMPARISON(<); COMPARISON(>); COMPARISON(<=); COMPARISON(>=);
    TYPED(-x); TYPED(+x); TYPED(x * THIRD); TYPED(x + (item < 9)); TYPED(x * (uchar)item);
    TYPED(x * 0.1h); TYPED(x + 'a'); TYPED(twice(f)); REAL(widened(x));
    REAL(mild + 1024 - 1024);
    REAL(2049.0000000000001h); REAL(2049.h); REAL(205099999999999999999999e-20H); REAL(.0e999h);
    REAL(0x1.00200000000000000001p11h); REAL(0X.FFEfffffffffffffffP+16h); REAL(65520.0h);
    REAL(2.98023223876953125e-8h); REAL(2.980232238769531250000001e-8h); REAL(1e-999h);
    INT(!x); INT(x && y); INT(x || 0); INT((bool)x);
    INTS(short, 4, !v); INTS(short, 4, v && v.wzyx);
    REAL(item & 1 ? x : y); REAL(x > 0 ? x : 0); REAL(item & 1 ? n : x); REAL(item & 1 ? x : f);
    REAL((item & 1 ? 1.0h : n) / 3); REAL((item & 1 ? d : x) / 3); REAL(LARGER(x, 1) / 3);
    REAL(item < 8 ? 0 : item < 16 ? (item & 1 ? x : THIRD) : item < 24 ? n : y);
    z = 0; i = 0; REAL(item & 1 ? z++ : i++); REAL(z); INT(LARGER(i, 0));
    private half *maybe = item & 1 ? &z : 0;
    INT(!maybe);
    REALS(half, 4, v < 1 ? v : y); REALS(half, 2, item & 1 ? v.xy : y);
    z = x; REAL(z++); REAL(++z); REAL(z--); REAL(--z); REAL(z);
    REAL(z = n);
    for (z = 0, i = 0; z < mild; z += 0.1h)
        i++;
    INT(i);

    /* Casts, of which those from double round once. */
    REAL((half)big); REAL((half)(ulong)big); REAL((real)(uint)big); REAL((real)d); REAL((half)-f);
    REAL((half)(1 + 0x1p-11 + (item - 16) * 0x1p-50));
    INT((int)(mild * -100)); INT((uchar)(mild * 100)); INT((long)(mild * 999));
    i = mild * 50;
    INT(i);
    INT(as_ushort(mild)); REAL(as_half((short)(item * 991))); INT(as_uint((half2)(mild, 1)));

    REALS(half, 4, -v); REALS(half, 4, (real4)(mild)); REALS(half, 4, (half4)-mild);
    REALS(half, 4, (real4)(v.zw, 1, 0.1f)); REALS(half, 3, v.wzy); REALS(float, 2, (float2)(x, 1) * y);
    half16 wide = (half16)(v, -v, (half8)(v.wzyx, v / 3));
    wide.s3 = n;
    wide.even = wide.hi;
    wide.s01 *= y;
    REALS(half, 16, wide);

    LAYOUT(half); LAYOUT(half2); LAYOUT(half3); LAYOUT(half4); LAYOUT(half8); LAYOUT(half16);
    LAYOUT(particle); INT(sizeof(block));
    particle p = particles[item & 1], zero = {0};
    p.weight *= x;
    REAL(p.weight); REAL(p.place.z); REAL(zero.weight);
    block b = {mild, {1, 2, 3, 4}};
    REAL(b.scale * b.codes[item % 4]);
    union {
        half value;
        ushort code;
    } both = {mild};
    INT(both.code);
    REAL(table[item % 10]); REALS(half, 4, constant_vector);

    int place = (int)(get_local_id(1) * GROUP_WIDTH + get_local_id(0));
    local half own[GROUP_WIDTH * GROUP_HEIGHT];
    volatile local half *shared = first + place;
    own[place] = mild;
    add_to(own + place, x);
    *shared = own[place];
    *shared += *shared;
    (*shared)++;
    z = *shared;
    g = *shared;
    REAL(z); REAL(g); REAL(-*shared); INT(*shared < 3);

    REAL(HALF_MAX); REAL(HALF_MIN); TYPED(HALF_EPSILON);
    INT(HALF_DIG); INT(HALF_MANT_DIG); INT(HALF_MAX_10_EXP); INT(HALF_MAX_EXP);
    INT(HALF_MIN_10_EXP); INT(HALF_MIN_EXP); INT(HALF_RADIX);
    REAL(M_E_H); REAL(M_LOG2E_H); REAL(M_LOG10E_H); REAL(M_LN2_H); REAL(M_LN10_H); TYPED(M_PI_H);
    REAL(M_PI_2_H); REAL(M_PI_4_H); REAL(M_1_PI_H); REAL(M_2_PI_H); REAL(M_2_SQRTPI_H);
    REAL(M_SQRT2_H); REAL(M_SQRT1_2_H);
}
