/* c = a * b, of `rows` x `inner` and `inner` x `columns`, in groups of TILE x TILE. */
#include <clkiln/prelude.h>

kernel void multiply(global const real *a, global const real *b, global real *c, int rows,
                     int inner, int columns)
{
    local real a_tile[TILE][TILE];
    local real b_tile[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = clkiln_group_id(0) * TILE + x, row = clkiln_group_id(1) * TILE + y;
    real sum = 0;
    for (int first = 0; first < inner; first += TILE) {
        a_tile[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;
        b_tile[y][x] = first + y < inner && column < columns ? b[(first + y) * columns + column] : 0;
        CLKILN_BARRIER();
        for (int k = 0; k < TILE; k++)
            sum = real_mad(a_tile[y][k], b_tile[k][x], sum);
        CLKILN_BARRIER();
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
