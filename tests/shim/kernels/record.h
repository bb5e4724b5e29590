/* Each file here has one kernel, `check`, whose work-items each write a list of values. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include "launch.h"

/* `in` holds 0, 1, 2... so that no compiler knows the operands. */
#define PARAMETERS global test_record *all_records, global const int *in
#define BEGIN                                                                                      \
    int item = (int)(get_global_id(1) * get_global_size(0) + get_global_id(0));                    \
    global test_record *out = all_records + item * RECORDS_PER_ITEM;                               \
    item = in[item]

__attribute__((noinline)) static global test_record *put(global test_record *out, int line,
                                                         int kind, ulong bits)
{
    out->line = line;
    out->kind = kind;
    out->bits = bits;
    return out + 1;
}

#define INT(value) out = put(out, __LINE__, RECORD_INTEGER, (ulong)(long)(value))
#define REAL(value) out = put(out, __LINE__, RECORD_REAL, as_ulong((double)(value)))
#define NEAR(value) out = put(out, __LINE__, RECORD_NEAR, as_ulong((double)(value)))

#define LANES(as, T, N, value)                                                                     \
    do {                                                                                           \
        union {                                                                                    \
            T##N whole;                                                                            \
            T lanes[N];                                                                            \
        } both;                                                                                    \
        both.whole = value;                                                                        \
        for (int lane = 0; lane < N; lane++)                                                       \
            as(both.lanes[lane]);                                                                  \
    } while (0)
#define INTS(T, N, value) LANES(INT, T, N, value)
#define REALS(T, N, value) LANES(REAL, T, N, value)
#define NEARS(T, N, value) LANES(NEAR, T, N, value)

/* Over the 32 work-items, these run through the values at which rules tend to differ. */
constant long integers[] = {0,        1,        -1,       2,        7,        8,
                            31,       32,       33,       63,       64,       65,
                            127,      128,      -128,     255,      256,      32767,
                            -32768,   65535,    INT_MAX,  INT_MIN,  UINT_MAX, -33,
                            LONG_MAX, LONG_MIN, 1L << 32, 12345678, -7654321, 0x123456789abcdefL,
                            -2,       100};
constant float reals[] = {
    0.0f,        -0.0f,       1.0f,         -1.0f,    0.5f,   -0.5f,   1.5f,    2.5f,
    -2.5f,       0.1f,        0.9f,         3.0f,     -7.25f, 10.0f,   127.5f,  -128.5f,
    255.5f,      1e-20f,      1e20f,        0x1p31f,  -3e9f,  0x1p63f, 0x1p64f, 65535.4f,
    0.0f / 0.0f, 1.0f / 0.0f, -1.0f / 0.0f, M_PI_4_F, 2.0f,   -0.3f,   1e-3f,   20.75f};
#define AN_INTEGER(n) integers[(item * (2 * n + 1) + 5 * n) % 32]
#define A_REAL(n) reals[(item * (2 * n + 1) + 5 * n) % 32]
