kernel void add(global int *values, ulong count, int term)
{
    if (get_global_id(0) < count)
        values[get_global_id(0)] += term;
}

/* Each work-item writes its three coordinates as the digits of a number. */
kernel void coordinates(global int *out)
{
    const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[(z * get_global_size(1) + y) * get_global_size(0) + x] = 10000 * z + 100 * y + x;
}

kernel __attribute__((reqd_work_group_size(24, 1, 1)))
void fixed_group(global int *out)
{
    out[get_global_id(0)] = get_local_size(0);
}

/* Reverses `values` by way of local memory, in one group. */
kernel void reverse(global int *values, int count, local int *copy)
{
    for (int i = get_local_id(0); i < count; i += get_local_size(0))
        copy[i] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = get_local_id(0); i < count; i += get_local_size(0))
        values[i] = copy[count - 1 - i];
}

kernel void idle(local int *scratch)
{
    scratch[get_local_id(0)] = 0;
}
