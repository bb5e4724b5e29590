/* What an ELF file tells the dynamic linker. */
#ifndef KILN_OS_LINUX_DYNAMIC_SECTION_H
#define KILN_OS_LINUX_DYNAMIC_SECTION_H

#include "os/path.h"

/* Visits the strings that have a tag such as DT_NEEDED. It does not load the file. */
void kiln_list_dynamic_strings(const char *library, int tag, kiln_name_fn *visit, void *user);

#endif
