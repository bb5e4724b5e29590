kernel void count_bytes(global const uchar *bytes, uint count, global uint *bins)
{
    local uint own_bins[256];
    for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        own_bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < count)
        atomic_inc(&own_bins[bytes[get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0))
        atomic_add(&bins[bin], own_bins[bin]);
}
