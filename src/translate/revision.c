#include "translate/syntax.h"

#include <string.h>

const char kiln_cuda_code_hash[] = "a0898d51afffb78eb17e96b5853b03cd";

const char *kiln_cuda_revision(void)
{
    /* Caches hold entries of this code under the name "1". Change it along with the hash above
     * only if the translation and the headers stay the same to the letter, as after a renaming. */
    static const char first_hash[] = "a0898d51afffb78eb17e96b5853b03cd";
    return strcmp(kiln_cuda_code_hash, first_hash) == 0 ? "1" : kiln_cuda_code_hash;
}
