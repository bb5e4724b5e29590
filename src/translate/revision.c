#include "translate/syntax.h"

#include <string.h>

const char kiln_cuda_code_hash[] = "4567fd802b3fc3ba9609e8a0197eb66b";

const char *kiln_cuda_revision(void)
{
    /* Caches hold entries of this code under the name "1". Change it along with the hash above
     * only if the translation and the headers stay the same to the letter, as after a renaming. */
    static const char first_hash[] = "4567fd802b3fc3ba9609e8a0197eb66b";
    return strcmp(kiln_cuda_code_hash, first_hash) == 0 ? "1" : kiln_cuda_code_hash;
}
