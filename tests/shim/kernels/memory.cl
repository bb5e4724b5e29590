/* Work-items, local memory, barriers and atomics, in 2 by 2 groups of 4 by 2. */
#include "record.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define GROUP 8
#define LOCAL __local
#define GLOBAL __global
#define DECLARE(space, T, name) space T name[GROUP]

static int sum(local const int *);

static int sum(local const int *values)
{
    int total = 0;
#pragma unroll
    for (int i = 0; i < GROUP; i++)
        total += values[i];
    return total;
}

static LOCAL int *mirror(LOCAL int values[], GLOBAL const int *restrict in, private int index)
{
    return values + in[GROUP - 1 - index];
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void
check(PARAMETERS, __local int *restrict first, LOCAL long *second)
{
    BEGIN;
    /* Rolled up, this leaves PoCL 7.1 with undefined symbols. */
#pragma unroll
    for (uint d = 0; d < 3; d++) {
        INT(get_global_id(d) + 100 * get_local_id(d) + 10000 * get_group_id(d));
        INT(get_global_size(d) + 100 * get_local_size(d) + 10000 * get_num_groups(d));
        INT(get_global_offset(d));
    }
    INT(get_global_id(0) - 1 > 1000);

    int me = get_local_id(1) * 4 + get_local_id(0);
    local int tile[GROUP], counter;
    LOCAL float4 vectors[GROUP];
    DECLARE(local, int, declared);
    volatile local uint bits[2];
    local float swapped;

    /* If these were shared, the work-items would all get the same. */
    local int *mine, *theirs;
    LOCAL int *by_macro;
    local int(*rows)[4] = (local int(*)[4])tile;
    mine = tile + me;
    theirs = mirror(tile, in, me);
    by_macro = declared + me;
    barrier(CLK_LOCAL_MEM_FENCE);

    *mine = item;
    *by_macro = -item;
    first[me] = 1000 + item;
    second[me] = 0x100000000L * item;
    vectors[me] = (float4)(item, 1, 2, 3);
    if (me == 0) {
        counter = 0;
        bits[0] = 0;
        bits[1] = ~0U;
        swapped = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    INT(*theirs + 100 * rows[1][me % 4]);
    INT(sum(tile) + 100 * sum(declared));
    INT(sum(first));
    INT(second[GROUP - 1 - me]);
    REAL(((local float *)vectors)[(me + 1) % GROUP * 4]);
    barrier(CLK_LOCAL_MEM_FENCE);

    volatile local float4 *shaky = vectors + me;
    *shaky += *shaky * 2;
    shaky->x = 5;
    REALS(float, 4, *shaky);
    local int copied[GROUP + 3];
    event_t copy = async_work_group_copy(copied, in + 7, GROUP + 3, 0);
    wait_group_events(1, &copy);
    INT(copied[me + 3]);

    atomic_add(&counter, item);
    atomic_sub(&counter, 100);
    atomic_inc(&tile[0]);
    atomic_dec(&tile[1]);
    atomic_min(&tile[2], 3 - me);
    atomic_max(&tile[3], 20 - me * 9);
    atomic_or(&bits[0], 1U << me);
    atomic_xor(&bits[0], 256U * me * me);
    atomic_and(&bits[1], ~(1U << me));
    atom_add(&second[0], -0x80000000L);
    atom_min(&second[1], 3L - me);
    INT(atomic_cmpxchg(&first[me], 1000 + (item & 30), 5));
    INT(atomic_xchg(&declared[me], 6));
    if (me == 3)
        atomic_xchg(&swapped, 2.5f);
    mem_fence(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    INT(counter);
    INT(*mine);
    INT(bits[me & 1]);
    INT(second[me & 1]);
    INT(first[me] + declared[me]);
    REAL(swapped);
}
