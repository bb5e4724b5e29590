/* vload_half and vstore_half, which need no extension. */
#include "record.h"

#define EACH_MODE(macro) macro() macro(_rte) macro(_rtz) macro(_rtp) macro(_rtn)

/* A NaN may have any payload. */
static ulong mixed(ulong sum, ushort code)
{
    return (sum ^ ((code & 0x7fff) > 0x7c00 ? 0x7e00 : code)) * 0x100000001b3UL;
}

static float value_of(ushort code)
{
    return vload_half(0, (const half *)&code);
}

static ulong every_load(int item)
{
    ulong sum = 0;
    for (int code = item; code < 65536; code += ITEMS) {
        float x = value_of(code);
        sum = (sum ^ (isnan(x) ? 1 : as_uint(x))) * 0x100000001b3UL;
    }
    return sum;
}

/* Stores each finite half, the tie above it, and the neighbours of both in the type T. */
#define SWEEP(T, Bits, mode)                                                                       \
    static ulong every_##T##mode(int item)                                                         \
    {                                                                                              \
        ulong sum = 0;                                                                             \
        for (int code = item; code < 0x7c00; code += ITEMS) {                                      \
            T low = value_of(code), high = code == 0x7bff ? 65536 : value_of(code + 1);            \
            for (int i = code ? 0 : 2; i < 12; i++) {                                              \
                T x = as_##T(as_##Bits(i < 6 ? low : (low + high) / 2) + i / 2 % 3 - 1);           \
                ushort stored;                                                                     \
                vstore_half##mode(i & 1 ? -x : x, 0, (half *)&stored);                             \
                sum = mixed(sum, stored);                                                          \
            }                                                                                      \
        }                                                                                          \
        return sum;                                                                                \
    }
#define SWEEPS(mode) SWEEP(float, uint, mode) SWEEP(double, ulong, mode)
EACH_MODE(SWEEPS)

#define CLEAR for (int i = 0; i < 32; i++) room.codes[i] = 0x3c00 + 37 * i + item
#define SUM                                                                                        \
    sum = 0;                                                                                       \
    for (int i = 0; i < 32; i++)                                                                   \
        sum = mixed(sum, room.codes[i]);                                                           \
    INT(sum)
#define STORE(name, value, padding) CLEAR; name(value, 1, halves); padding; SUM;
/* Drivers differ in what they leave after three aligned halves. */
#define WIDTH(N, lanes, mode)                                                                      \
    CLEAR;                                                                                         \
    REALS(float, N, vload_half##N(1, halves));                                                     \
    REALS(float, N, vloada_half##N(1, halves));                                                    \
    STORE(vstore_half##N##mode, lanes, )                                                         \
    STORE(vstorea_half##N##mode, convert_double##N(lanes) / 3, if (N == 3) room.codes[7] = 0)
#define SCALARS(mode)                                                                              \
    INT(every_float##mode(item));                                                                  \
    INT(every_double##mode(item));                                                                 \
    STORE(vstore_half##mode, x, )                                                                  \
    STORE(vstore_half##mode, x * 1e-290, )

constant ushort table[] = {0x3555, 0xc000, 0x0001, 0x7bff};

kernel void check(PARAMETERS, local half *first, local half *second)
{
    BEGIN;
    float x = A_REAL(0), half_width = 0.1f * item;
    float4 four = (float4)(x, A_REAL(1), half_width, -half_width);
    float16 v = (float16)(four, four * 3, four / 7, four * 1e-5f);
    union {
        ushort16 aligned[2];
        ushort codes[32];
    } room;
    half *halves = (half *)room.codes;
    ulong sum;

    INT(every_load(item));
    EACH_MODE(SCALARS)
    WIDTH(2, v.s02, _rtp) WIDTH(3, v.s123, _rtz) WIDTH(4, v.s4567, _rtn) WIDTH(8, v.odd, _rte)
    WIDTH(16, v, )
    CLEAR;
    REALS(float, 4, vload_half4(1, halves + 1));
    vstore_half4(four, 1, halves + 1);
    SUM;

    /* Other types and address spaces. */
    uint pair = 0;
    vstore_half2(four.zw, 0, (half *)&pair);
    INT(pair);
    pair += item;
    REAL(vload_half(0, (half *)&pair));
    REAL(vload_half(item % 4, (constant half *)table));
    REAL(vload_half(2 * item, (global const half *)in));
    int place = (int)(get_local_id(1) * GROUP_WIDTH + get_local_id(0));
    vstore_half(half_width, place, first);
    barrier(CLK_LOCAL_MEM_FENCE);
    REAL(vload_half(7 - place, first));
    INT((local char *)(second + 3) - (local char *)second);
}
