#include "os/cause.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

kiln_cause_text kiln_describe_cause(void)
{
    const int number = errno;
    kiln_cause_text words;
    if (strerror_r(number, words.text, sizeof words.text) != 0)
        snprintf(words.text, sizeof words.text, "Unknown error %d", number);
    errno = number;
    return words;
}
