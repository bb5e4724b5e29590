/* The headers that a CUDA compile has without any -I: the toolkit's, and clkiln's versions of the
 * standard ones. The device's identity covers them, so a snapshot usually leaves them unread. */
#ifndef KILN_SUPPLIED_H
#define KILN_SUPPLIED_H

#include "base/text.h"

#include <clkiln/core.h>

typedef enum kiln_supply {
    KILN_SUPPLIES_NOTHING,
    KILN_SUPPLIES_ALL_BUT_INTEGERS, /* the project declares int64_t and the like */
    KILN_SUPPLIES_ALL,
    KILN_SUPPLY_COUNT
} kiln_supply;

typedef struct kiln_supplied_headers {
    /* The back end puts these on the include path itself. Other projects may share them: on Debian
     * there is only /usr/include. */
    kiln_strings dirs;
    kiln_supply supply;
} kiln_supplied_headers;

/* The headers of cl/standard/, compiled into the library. */
extern const clkiln_file kiln_standard_files[];
extern const size_t kiln_standard_file_count;

/* The one of that name, or NULL. */
const clkiln_file *kiln_standard_header(kiln_supply supply, const char *name);
/* Whether release 0.1.0 told __has_include that this standard header is absent. */
bool kiln_is_new_standard_header(kiln_supply supply, const char *name);
/* Whether C or C++ has a header of that name, even if clkiln does not. */
bool kiln_is_standard_name(const char *name);

/* Whether a header of that name would be the toolkit's. It need not exist. */
bool kiln_is_toolkit_name(const char *name);
bool kiln_is_supplied(kiln_supply supply, const char *name);

#endif
