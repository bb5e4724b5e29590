/* The integer functions and the conversions. */
#include "record.h"

#define FUNCTIONS(T, U)                                                                            \
    {                                                                                              \
        T##2 x = (T##2)(AN_INTEGER(0), AN_INTEGER(3)), y = (T##2)(AN_INTEGER(1), AN_INTEGER(0));   \
        INTS(U, 2, abs(x));                                                                        \
        INTS(U, 2, abs_diff(x >> 1, y >> 1));                                                      \
        INTS(T, 2, add_sat(x, y));                                                                 \
        INTS(T, 2, sub_sat(x, y));                                                                 \
        INTS(T, 2, hadd(x, y));                                                                    \
        INTS(T, 2, rhadd(x, y));                                                                   \
        INTS(T, 2, clz(x));                                                                        \
        INTS(T, 2, popcount(x));                                                                   \
        INTS(T, 2, rotate(x, y));                                                                  \
        INTS(T, 2, mul_hi(x, y));                                                                  \
        INTS(T, 2, mad_hi(x, y, x));                                                               \
        INTS(T, 2, min(x, y) ^ max(x, (T)9));                                                      \
        INTS(T, 2, clamp(x, (T)2, (T)100));                                                        \
        INTS(T, 2, select(x, y, x));                                                               \
        INTS(T, 2, bitselect(x, y, x + y));                                                        \
        INT(convert_##T##_sat(AN_INTEGER(0)));                                                     \
        INT(convert_##T##_sat((ulong)AN_INTEGER(0)));                                              \
        INT(convert_##T(AN_INTEGER(0)));                                                           \
        INTS(T, 2, convert_##T##2_sat(convert_char2(x)));                                          \
    }

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    FUNCTIONS(char, uchar)
    FUNCTIONS(ushort, ushort)
    FUNCTIONS(int, uint)
    FUNCTIONS(uint, uint)
    FUNCTIONS(long, ulong)
    FUNCTIONS(ulong, ulong)

    int i = AN_INTEGER(0), j = AN_INTEGER(1);
    INT(abs(i | 1) - 5 < 0);
    INT(abs(i | 1));
    INT(clz(i) + 100 * clz((long)i) + 10000 * popcount((uint)i));
    INT(rotate((uint)i, (uint)j));
    INT(mad24(i >> 20, j >> 20, item) + mul24(item, 3));
    INT(min((uchar)i, (uchar)j) + max((uint)i, 5U));
    INT(any(i) + 2 * all((long)j) + 4 * any((int2)(i, j)) + 8 * all((char2)(i, j)));
    INT(select(i, j, item & 2));

    float x = A_REAL(0), small = fabs(x) < 1000 ? x : 0;
    INT(x == x ? convert_int_sat(x) : 0);
    INT(x == x ? convert_uchar_sat_rte(x) : 0);
    INT(x == x ? convert_long_sat_rtn(x) : 0);
    INT(x == x ? convert_ulong_sat_rtp((double)x) : 0);
    INTS(int, 2, convert_int2((float2)(small, -small)));
    INTS(int, 2, convert_int2_rte((float2)(small, -small)));
    INTS(short, 2, convert_short2_rtp((float2)(small, -small)));
    INTS(long, 2, convert_long2_rtn((double2)(small, -small)));
    REALS(float, 2, convert_float2((long2)(AN_INTEGER(0), i)));
    INTS(uchar, 4, as_uchar4(small));
    INT(as_long((int2)(i, j)));
    REAL(as_float(i & 0x3fffffff | 0x10000000));

    int memory[12] = {0};
    vstore3(vload3(item % 8, in), 1, memory + 1);
    INTS(int, 8, vload8(0, memory + 2));
}
