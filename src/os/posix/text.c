#include "os/text.h"

#include <iconv.h>
#include <locale.h>
#include <strings.h>

bool kiln_equal_ignoring_case(const char *first, const char *second)
{
    return strcasecmp(first, second) == 0;
}

void *kiln_plain_locale_enter(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void kiln_plain_locale_leave(void *previous)
{
    freelocale(uselocale(previous));
}

bool kiln_convert_to_utf8(kiln_encoding encoding, kiln_bytes wide, char *utf8, size_t *size)
{
    size_t room = *size;
    *size = 0;
    iconv_t converter = iconv_open("UTF-8", encoding == KILN_UTF16 ? "UTF-16" : "UTF-32");
    if (converter == (iconv_t)-1)
        return false;
    char *in = (char *)wide.data;
    char *out = utf8;
    const bool ok = iconv(converter, &in, &wide.size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *size = (size_t)(out - utf8);
    return ok;
}
