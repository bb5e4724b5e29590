#include "translate/revision.h"

#include <string.h>

const char kiln_cuda_code_hash[] = "0ae2720cdc08ba92cbe90a32c69fa06b";

const char *kiln_cuda_revision(void)
{
    /* Caches hold entries of exactly this code under another name. Never change it. */
    static const char first_hash[] = "0ae2720cdc08ba92cbe90a32c69fa06b";
    return strcmp(kiln_cuda_code_hash, first_hash) == 0 ? "1" : kiln_cuda_code_hash;
}
