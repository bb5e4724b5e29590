/* What C++ would read differently: literals, comparisons, shifts, swizzles and sizes. */
#include "record.h"

typedef float4 real4;
typedef float real;
#define FOUR (a, b, c, d)
#define LIST a, b, c, d
#define PAIR(x) (x, x + 1)
#define MAKE(T, arguments) (T) arguments
#define JOIN(a, b) a##b
#define VECTOR(T, N) JOIN(T, N)
#define SPLAT(T, x) ((T)(x))
#define APPLY(a, op, b) ((a)op(b))
#define LOG 4
#define SIZE (1 << LOG)
#if SIZE != 16 || (256 >> LOG) != 16
#error shifts changed their meaning in a condition
#endif

typedef struct {
    float lo, hi;
    int xx[2];
#if __CUDACC_VER_MAJOR__ == 12 /* has no anonymous structs */
    union {
        uint even;
        ulong seed;
    };
    uint odd;
#else
    union {
        struct {
            uint even, odd;
        };
        ulong seed;
    };
#endif
} lookalike;

typedef struct {
    char tag;
    float3 position;
    short2 pair;
} padded;

constant float4 table[2] = {(float4)(1, 2, 3, 4), (real4)(0.5f)};
constant int2 braced[] = {{1, 2}, {3, 4}};
constant uint narrowed[] = {-1, 1 << LOG};
enum { FLAG = 1 << LOG, ALL = FLAG << LOG >> 1 };

static global test_record *literals(global test_record *out, int item)
{
    float a = item, b = item + 0.5f, c = -item, d = 9;
    float2 pair = (float2)(a, b);
    REALS(float, 4, (float4)(a, b, c, d));
    REALS(float, 4, (real4)(a, b, c, d));
    REALS(float, 4, (real4)FOUR);
    REALS(float, 4, (float4)(LIST));
    REALS(float, 2, (float2)PAIR(a));
    REALS(float, 4, MAKE(real4, (d, c, b, a)));
    REALS(float, 4, (VECTOR(float, 4))(a, b, c, d));
    REALS(float, 4, (const float4)(a, pair, d));
    REALS(float, 8, (float8)((float3)(pair, c), item, (float4)(1)));
    REALS(float, 4, (real4)a + (real4)2 + (float4)-b + (float4)(real)(item));
    REALS(float, 4, SPLAT(real4, b));
    REALS(float, 4, (float4)((a++, b)));
    REALS(float, 2, ((float2){c, d}));
    REALS(float, 4, table[item & 1]);
    INTS(int, 2, braced[item & 1]);
    INTS(uchar, 3, (uchar3)(item, item + 250, -1));
    struct {
        float2 first;
        float second, third;
    } elided = {a, b, c};
    REAL(elided.first.y + 100 * elided.second + 10000 * elided.third);
    INT(narrowed[item & 1]);
    REAL((float)(c++, d) + (real)(pair).y + APPLY(a, -, b));
    return out;
}

static global test_record *comparisons(global test_record *out, int item)
{
    float4 x = (float4)(A_REAL(0), A_REAL(1), 1, 0), y = (float4)(A_REAL(2), 1, 1, A_REAL(0));
    char3 c = (char3)(AN_INTEGER(0), AN_INTEGER(1), 0);
    ulong2 u = (ulong2)(AN_INTEGER(0), AN_INTEGER(1));
    INTS(int, 4, x < y);
    INTS(int, 4, x == y);
    INTS(int, 4, x != y);
    INTS(int, 4, 1.0f >= x);
    INTS(int, 4, (x > y) + (x <= y) * 2);
    INTS(char, 3, c > (char)1);
    INTS(char, 3, !c);
    INTS(char, 3, c && c.zxy);
    INTS(long, 2, u > 64UL);
    INTS(long, 2, u || u.yx);
    INTS(long, 2, convert_double2(x.xy) < 1.0);
    INT((x.x < y.x) + !c.x);
    INT((char)AN_INTEGER(0) < 0);
    return out;
}

static global test_record *shifts(global test_record *out, int item)
{
    int n = AN_INTEGER(0), i = AN_INTEGER(1);
    uint u = i;
    long l = AN_INTEGER(2);
    uchar c = i | 1;
    INT(i << n);
    INT(i >> n);
    INT(u >> n);
    INT(u << (long)n);
    INT(l << n);
    INT(l >> n);
    INT(c << n);
    INT(u << 33);
    INT(1 << 2 + n >> 1);
    INT(APPLY(u, <<, n));
    INT(ALL << n);
    INT(u <<= n + 1);
    INT(c >>= n);
    INT(l <<= i >>= n);
    uchar4 bytes = (uchar4)(c, 129, i, 255);
    short2 shorts = (short2)(i, -77);
    INTS(uchar, 4, bytes << 9);
    INTS(uchar, 4, bytes >> (uchar4)(n, 8, 15, 1));
    INTS(short, 2, shorts >> n);
    INTS(short, 2, shorts <<= (short2)(n, 17));
    INTS(long, 2, (long2)(l, -1) << n);
    bytes.xy <<= n;
    INTS(uchar, 4, bytes);
    int sized[SIZE];
    INT(sizeof(sized));
    return out;
}

static global test_record *arithmetic(global test_record *out, int item)
{
    uchar4 bytes = (uchar4)(AN_INTEGER(0), AN_INTEGER(1), 200, 255);
    int3 v = (int3)(item, -item, 7);
    INTS(uchar, 4, bytes * bytes + (uchar)100);
    INTS(uchar, 4, -bytes ^ ~bytes.wzyx);
    INTS(int, 3, (100 - v) / 3 % (v.zzz | 1) & 0x7f);
    INTS(int, 3, v++);
    INTS(int, 3, --v);
    INTS(int, 3, v *= v);
    REALS(double, 2, (double2)(item, 1) / 4);
    REALS(float, 2, item & 1 ? (float2)(1, 2) : (float2)(3));
    return out;
}

static global test_record *swizzles(global test_record *out, int item)
{
    int16 wide = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + item;
    int4 v = wide.s3Fa0;
    INTS(int, 8, wide.odd + wide.hi * 100);
    INTS(int, 2, wide.lo.even.hi);
    INT(wide.sF + wide.sa + v.s1 + v.xy.hi + v.xyz.z);
    v.wx = v.xw;
    (&v)->yz += (int2)(1000, 2000);
    INTS(int, 4, v);
    wide.even = wide.odd;
    wide.s12 = 0;
    INTS(int, 16, wide);

    INTS(int, 4, shuffle(wide, (uint4)(item, 3, 100, 0)));
    INTS(int, 2, shuffle2(v, -v, (uint2)(item, 5)));

    lookalike own = {1, 2, {3, 4}};
    own.seed = 5;
    own.lo += own.hi;
    own.xx[1] = own.even + item;
    const lookalike copy = own;
    REAL(copy.lo + copy.xx[1] + (&own)->odd);
    return out;
}

/* For scalars and vectors alike. Unlike those of choices.cl, this is never part of a constant. */
#define CHOOSE(c, a, b) ((c) ? (a) : (b))

static global test_record *choose(global test_record *out, int item)
{
    int yes = 0, no = 0;
    int2 mask = (int2)(item - 9, 1);
    INT(CHOOSE(item++ & 1, ++yes, CHOOSE(item & 2, no--, -1U)));
    INTS(int, 2, CHOOSE(mask, yes += 2, CHOOSE(item & 4, mask, -mask) + no++));
    INT(yes + 10 * no + 100 * item);
    return out;
}

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    out = choose(out, item);
    out = swizzles(arithmetic(shifts(comparisons(literals(out, item), item), item), item), item);
    padded layout[2];
    INT(sizeof(float3) + 100 * sizeof(char3) + 10000 * sizeof(double16));
    INT(sizeof(padded) + 100 * ((char *)&layout[0].pair - (char *)layout));
    INT(sizeof('a') + 10 * sizeof(layout[item < 1].tag) + 100 * sizeof !item);
    INT('\xff');
}
