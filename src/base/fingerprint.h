/* Tells versions of a library apart without reading all of it, and without loading it. */
#ifndef KILN_FINGERPRINT_H
#define KILN_FINGERPRINT_H

#include "base/text.h"

/* Adds a file's size, start and end, or nothing for a file that cannot be read. The start holds a
 * library's build id, layout and symbol addresses, and a header's version; patchelf may move the
 * former to the end. Dates would differ between like nodes. */
bool kiln_put_fingerprint(kiln_text *out, const char *path);

#endif
