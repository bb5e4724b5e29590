/* wcwidth() is missing on Windows, and elsewhere needs a UTF-8 locale to be installed. */
#include "os/character.h"

#include "os/text/column_ranges.h"

#include <stdbool.h>
#include <stdlib.h>

static int compare_with_range(const void *code, const void *range)
{
    const long wanted = *(const long *)code;
    const int32_t *ends = range;
    return (wanted > ends[1]) - (wanted < ends[0]);
}

static bool is_among(long code, const int32_t (*ranges)[2], size_t size)
{
    return code >= ranges[0][0] &&
           bsearch(&code, ranges, size / sizeof *ranges, sizeof *ranges, compare_with_range);
}

size_t kiln_character_columns(long code)
{
    if (is_among(code, no_columns, sizeof no_columns))
        return 0;
    return is_among(code, two_columns, sizeof two_columns) ? 2 : 1;
}
