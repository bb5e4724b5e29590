/* Bodies of equal mass under gravity. Positions and velocities hold x, y and z for each. */
#include "gravity.h"

/* A work-group is two warps, and keeps one body for each work-item in local memory. */
#define TILE (2 * CLKILN_WARP_SIZE)

kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void accelerate(global const real *position, global real *velocity, int count)
{
    local real tile[3 * TILE];
    const int body = get_global_id(0), lane = get_local_id(0);
    real self[3], pull[3];
    for (int k = 0; k < 3; k++) {
        self[k] = position[3 * min(body, count - 1) + k];
        pull[k] = 0;
    }

    for (int first = 0; first < count; first += TILE) {
        const int size = min(TILE, count - first);
        for (int i = lane; i < 3 * size; i += TILE)
            tile[i] = position[3 * first + i];
        CLKILN_BARRIER();
        for (int other = 0; other < size; other++)
            add_pull(pull, self, tile + 3 * other);
        CLKILN_BARRIER();
    }
    if (body < count)
        for (int k = 0; k < 3; k++)
            velocity[3 * body + k] += pull[k] * TIME_STEP / count;
}

kernel void move(global real *position, global const real *velocity, int count)
{
    const int body = get_global_id(0);
    if (body < count)
        for (int k = 0; k < 3; k++)
            position[3 * body + k] += velocity[3 * body + k] * TIME_STEP;
}
