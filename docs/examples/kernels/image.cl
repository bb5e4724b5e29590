kernel void scale(global float *values, uint count)
{
    if (get_global_id(0) < count)
        values[get_global_id(0)] *= 2;
}

/* Transposes each square tile of an image in place. */
kernel void flip(global float *image, local float *tile)
{
    const size_t x = get_local_id(0), y = get_local_id(1), side = get_local_size(0);
    global float *pixel = image + get_global_id(1) * get_global_size(0) + get_global_id(0);
    tile[y * side + x] = *pixel;
    barrier(CLK_LOCAL_MEM_FENCE);
    *pixel = tile[x * side + y];
}
