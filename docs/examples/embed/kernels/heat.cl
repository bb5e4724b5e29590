#include "model.h"

kernel void heat(global float *temperature)
{
    if (get_global_id(0) == 0)
        *temperature = HEATED(*temperature);
}
