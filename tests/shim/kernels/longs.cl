/* Whatever depends on long having 64 bits, which CUDA's has not on Windows. */
#include "record.h"

#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#define WIDE long
#define IS_long 1
#if !JOIN(IS_, WIDE) || defined(_WIN64)
#error "the branches differ from OpenCL C's"
#endif

typedef struct {
    char first;
    long wide;
    unsigned long int more[2];
    long3 three;
} mixed;

static WIDE JOIN(twice_, WIDE)(WIDE x)
{
    return x * 2UL;
}

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    const long a = AN_INTEGER(0);
    const unsigned long b = AN_INTEGER(1);
    INT(sizeof(mixed) + sizeof(1L) + sizeof(0x100000000) + sizeof(2147483648) + sizeof(0x80000000));
    INT(sizeof(size_t) + sizeof(ptrdiff_t) + sizeof(sizeof(int)) + sizeof(in - in));
    INT(1L << item * 2);
    INT(JOIN(1, UL) << (item + 32));
    INT(JOIN(0xffffffff, l) + 1);
    INT(~0ul >> item);
    INT(-1L < 1U);
    INT(-2147483648 < 0);
    INT(0xffffffffffffffffL > 0);
    INT(item * 3000000000);
    INT(a == LONG_MIN || a == LONG_MAX || b == ULONG_MAX);
    INT(twice_long(a));
    INT(min(get_global_size(0), b));
    INT(max(sizeof(mixed), b));
    INT(max(&in[item] - in, a));
    INT(min(a, 5000000000));
    INT(abs(a) ^ clz(a) ^ popcount(b) ^ rotate(b, 33UL) ^ mul_hi(a, a) ^ add_sat(a, a));
    INT(JOIN(convert_, JOIN(WIDE, _sat))(b));
    /* NVIDIA's OpenCL does not convert NaN to 0. */
    INT(isnan(A_REAL(0)) ? 0 : convert_ulong_sat_rtp(A_REAL(0)));
    INT(as_long((int2)(item, -item)));
    REAL(convert_double(a));
    INTS(long, 2, (JOIN(WIDE, 2))(a, 1) << 40);
    INTS(long, 2, (double2)(item, 3) < 4.0);
    INTS(ulong, 4, ((ulong4)(b, 1, 2, b >> 32)).wzyx);
}
