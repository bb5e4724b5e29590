/* Kernels whose figures all differ. */

/* A group this large leaves each work-item fewer than 200 registers. */
kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void spills(global float16 *data)
{
    float16 held[14];
    global float16 *own = data + get_global_id(0) * 14;
#pragma unroll
    for (int i = 0; i < 14; i++)
        held[i] = own[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < 14; i++)
        own[i] = held[13 - i];
}

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void shares(global float *data)
{
    local float tile[1000];
    tile[get_local_id(0)] = sin(data[get_global_id(0)]) / data[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[(int)data[1]];
}

kernel void indexes(global int *data)
{
    int table[500];
    for (int i = 0; i < data[0]; i++)
        table[data[i]] = i;
    data[0] = table[data[1]];
}
