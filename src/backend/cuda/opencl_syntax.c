#include "backend/cuda/opencl_syntax.h"

kiln_bytes kiln_opencl_to_cuda(kiln_arena *arena, kiln_bytes text)
{
    return kiln_copy_bytes(arena, text);
}
