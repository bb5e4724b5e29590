/* The libraries that this process has loaded already. Nothing here loads one. */
#ifndef KILN_OS_LOADED_H
#define KILN_OS_LOADED_H

#include <stdbool.h>

typedef void (*kiln_function)(void);

/* The name under which the library that holds `code` was loaded; NULL for the executable. */
const char *kiln_loaded_name(kiln_function code);
/* Returns NULL unless `library` is loaded and has that function. `library` may be NULL. */
kiln_function kiln_loaded_function(const char *library, const char *name);
/* Keeps it from being unloaded. `library` may be NULL. */
void kiln_keep_loaded(const char *library);

/* Whether the library or executable that holds `code` has `text` among its string constants. */
bool kiln_code_mentions(kiln_function code, const char *text);
/* Changes an entry of another library's table of functions, even if that is read-only. */
bool kiln_replace_function(const void *entry, kiln_function replacement);

#endif
