/* The DLLs and the executable of this process. */
#ifndef KILN_OS_WINDOWS_MODULE_H
#define KILN_OS_WINDOWS_MODULE_H

#include "os/loaded.h"
#include "os/windows/wide.h"

/* These three take no reference, and return NULL if there is none. `name` may be a path. */
HMODULE kiln_module_at(uintptr_t address);
HMODULE kiln_module_named(const char *name);
HMODULE kiln_own_module(void);
/* The first loaded DLL that `matches`, or NULL. */
HMODULE kiln_find_module(bool (*matches)(HMODULE, const void *user), const void *user);
/* Keeps it from being unloaded. `module` may be NULL. */
void kiln_pin_module(HMODULE module);

/* These two return a path that the caller frees, or NULL with the cause set. Links are not
 * resolved. */
char *kiln_module_path(HMODULE module);
char *kiln_system_directory(void);

/* Returns the one copy of `text`, which is never freed, or NULL if memory has run out. */
const char *kiln_intern(const char *text);

#endif
