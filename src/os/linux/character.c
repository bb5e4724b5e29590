#include "os/character.h"

#include <locale.h>
#include <wchar.h>

size_t kiln_character_columns(long code)
{
    const locale_t utf8 = code < 0x80 ? NULL : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8)
        return 1;
    const locale_t own = uselocale(utf8);
    const int columns = wcwidth((wchar_t)code);
    uselocale(own);
    freelocale(utf8);
    return columns < 0 ? 1 : (size_t)columns; /* The character is newer than the C library. */
}
