#include "backend/cuda/revision.h"

#include <string.h>

const char kiln_cuda_code_hash[] = "9dfb641b299b7f8cb580a58ceae1a1dc";

const char *kiln_cuda_revision(void)
{
    /* Caches hold entries of exactly this code under another name. Never change it. */
    static const char first_hash[] = "9dfb641b299b7f8cb580a58ceae1a1dc";
    return strcmp(kiln_cuda_code_hash, first_hash) == 0 ? "1" : kiln_cuda_code_hash;
}
