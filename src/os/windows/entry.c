#include "os/windows/entry.h"

#include "os/windows/wide.h"

#include <stdlib.h>

int main(int count, char **words);
int wmain(int count, wchar_t **words);

/* MinGW can be built to expand * and ? in arguments, which would change a define's value. */
int _dowildcard = 0;

int kiln_word_count;
char **kiln_words;

int wmain(int count, wchar_t **words)
{
    kiln_words = calloc((size_t)count + 1, sizeof *kiln_words);
    if (!kiln_words)
        return ERROR_NOT_ENOUGH_MEMORY;
    for (; kiln_word_count < count; kiln_word_count++) {
        kiln_words[kiln_word_count] = kiln_narrow(words[kiln_word_count]);
        if (!kiln_words[kiln_word_count])
            return ERROR_NOT_ENOUGH_MEMORY;
    }
    return main(count, kiln_words);
}
