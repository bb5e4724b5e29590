#include <clkiln/prelude.h>

/* NUMBER is float or double. Each work-item takes three complex numbers, and gives RESULTS. */
CLKILN_INLINE real load(global const NUMBER *in, int index)
{
    return real_make((real_part)in[2 * index], (real_part)in[2 * index + 1]);
}

kernel void arithmetic(global const NUMBER *in, global NUMBER *out)
{
    const int item = get_global_id(0);
    const real a = load(in, 3 * item), b = load(in, 3 * item + 1), c = load(in, 3 * item + 2);
    const real results[RESULTS] = {
        real_div(a, b),
        real_make(real_abs(a), 0),
        real_add(a, b),
        real_sub(a, b),
        real_mul(a, b),
        real_mad(a, b, c),
        real_scale(a, real_re(b)),
        real_neg(a),
        real_conj(a),
        real_make(CLKILN_MAD(real_re(a) + 1, real_re(b) + 1, real_re(c)), 0),
        real_make(sizeof(real), CLKILN_IS_COMPLEX),
    };
    for (int i = 0; i < RESULTS; i++) {
        out[2 * (item * RESULTS + i)] = real_re(results[i]);
        out[2 * (item * RESULTS + i) + 1] = real_im(results[i]);
    }
}

CLKILN_INLINE int choices(void);

/* In groups of three. Each work-item hands one of the group's ids to its neighbour. */
kernel void group_ids(global int *ids, global int *choices_made)
{
    local int handed[3];
    const int lane = get_local_id(0);
    const size_t group =
        (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
    handed[(lane + 1) % 3] = clkiln_group_id((lane + 1) % 3);
    CLKILN_FENCE();
    CLKILN_BARRIER();
    ids[3 * group + lane] = handed[lane];
    if (group == 0 && lane == 0)
        *choices_made = choices();
}

/* Shows which built-ins the macros reach, which no result could tell. */
#undef mad
#undef barrier
#undef mem_fence
#define mad(a, b, c) 1
#define barrier(flags) (((flags) & CLK_GLOBAL_MEM_FENCE) != 0)
#define mem_fence(flags) barrier(flags)

CLKILN_INLINE int choices(void)
{
    return CLKILN_USE_INLINE * INLINES + CLKILN_MAD(0, 0, 0) * USES_MAD +
           CLKILN_BARRIER() * GLOBAL_BARRIER + CLKILN_FENCE() * GLOBAL_FENCE;
}
