/* The ?: with a vector as its condition, beside the one with a scalar. */
#include "record.h"

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define PICK(c, a, b) (c ? a : b)
#define BARE(c, a, b) c ? a : b
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define MOST LARGER(2, LARGER(7, 3))
#if SMALLER(3, 4) != 3 || !defined(MOST) || MOST != 7 || SMALLER(LARGER(5, 1), 6) != 5
#error ?: changed its meaning in a condition
#endif

enum { WIDE = LARGER(3, 5), NARROW = WIDE > 4 ? 2 : 9 };
constant int sizes[LARGER(2, NARROW + 1)] = {LARGER(1, 7), 0 ? 1 : 2, SMALLER(8, 9)};

static int count(int *calls, int value)
{
    *calls = *calls * 10 + value;
    return value;
}

static float4 magnitude(float4 x)
{
    return x < 0 ? -x : x;
}

static global test_record *vectors(global test_record *out, int item)
{
    float4 x = (float4)(A_REAL(0), A_REAL(1), 1, -3), y = (float4)(A_REAL(2), 1, A_REAL(0), 0);
    int4 mask = (int4)(AN_INTEGER(0), AN_INTEGER(1), 1, INT_MIN);
    char3 c = (char3)(AN_INTEGER(0), AN_INTEGER(2), 1);
    ulong2 u = (ulong2)(AN_INTEGER(0), AN_INTEGER(1));
    REALS(float, 4, x < y ? x : y);
    REALS(float, 4, mask ? x : y); /* by the sign bit, and not by zero */
    REALS(float, 4, as_uint4(mask) ? x : 2);
    REALS(float, 4, mask ? 0.5f : y);
    REALS(float, 4, mask ? 1 : 2.5f);
    INTS(int, 4, mask ? item : item < 7);
    INTS(char, 3, c ? (char)5 : (char)item);
    INTS(char, 3, c > (char)0 ? c : c.zxy);
    REALS(double, 2, u ? (double2)(1, 2) : 3.0);
    INTS(uint, 4, (mask ? -1 : 1U) / 2);
    REALS(float, 4, magnitude(x));
    REALS(float, 4, x < 0 ? -1.0f : x > 1 || y > 1 ? y.wzyx : (float4)(4));
    REALS(float, 4, x < y ? mask ? x : y : item & 1 ? y : -y);
    INTS(int, 4, (mask ? -1 : 0) ? 3 : 4);
    INTS(int, 4, item & 2 ? mask ? 1 : 2 : mask >> item);
    const float4 pair[2] = {mask ? x : y, mask ? y : x}, first = mask ? pair[0] : 7, other = x;
    REALS(float, 8, (float8)(first, mask ? other : pair[1]));
    REALS(float, 4, LARGER(LARGER(x, y), 0.25f));
    REALS(float, 4, PICK(x > y, x, y));
    y = BARE(mask, y, x);
    y.xy += mask.zw ? x.lo : x.hi;
    REALS(float, 4, y);
    return out;
}

static global test_record *effects(global test_record *out, int item)
{
    int calls = 0;
    int4 mask = (int4)(item - 9), kept = 0;
    INTS(int, 4, mask * count(&calls, 1) ? count(&calls, 2) : count(&calls, 3));
    INT(calls);
    INTS(int, 4, (kept = mask) < 0 ? kept * 3 : kept);
    calls = 0;
    INTS(int, 4, PICK(mask, count(&calls, 4), count(&calls, 5)));
    INT(PICK(count(&calls, item & 1), count(&calls, 6), count(&calls, 7)));
    INT(item & 1 ? count(&calls, 8) : count(&calls, 9));
    item & 2 ? (void)count(&calls, 1) : (void)0;
    INT(calls);
    int *maybe = item & 4 ? &calls : 0;
    INT(maybe ? *maybe : -1);
    INT(PICK(maybe, *maybe, -2));
    return out;
}

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    out = effects(vectors(out, item), item);
    int row[LARGER(WIDE, 6)];
    INT(sizeof(row) + 100 * sizeof(sizes) + 10000 * sizes[item % 3]);
    REAL(LARGER(item, 7.5f) + LARGER(-1, 1U) / 4096);
    switch (item) {
    case LARGER(1, 2):
    case NARROW ? 3 : 4:
        INT(1);
    }
}
