/* The sum and the largest of each group's values. The group size is a power of two. */
kernel void reduce(global const int *values, uint count, local long *sums, local int *peaks,
                   global long *group_sums, global int *group_peaks)
{
    const size_t lane = get_local_id(0), i = get_global_id(0);
    sums[lane] = i < count ? values[i] : 0;
    peaks[lane] = i < count ? values[i] : INT_MIN;
    for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step) {
            sums[lane] += sums[lane + step];
            peaks[lane] = max(peaks[lane], peaks[lane + step]);
        }
    }
    if (lane == 0) {
        group_sums[get_group_id(0)] = sums[0];
        group_peaks[get_group_id(0)] = peaks[0];
    }
}
