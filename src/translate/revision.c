#include "translate/revision.h"

#include <string.h>

const char kiln_cuda_code_hash[] = "80717b68e7881754b6fab942d3d0ec64";

const char *kiln_cuda_revision(void)
{
    /* Caches hold entries of this code under the name "1". Change it along with the hash above
     * only if the translation and the headers stay the same to the letter, as after a renaming. */
    static const char first_hash[] = "80717b68e7881754b6fab942d3d0ec64";
    return strcmp(kiln_cuda_code_hash, first_hash) == 0 ? "1" : kiln_cuda_code_hash;
}
