#ifndef KILN_OS_WINDOWS_TESTING_TEMPORARY_H
#define KILN_OS_WINDOWS_TESTING_TEMPORARY_H

#include "os/testing.h"
#include "os/windows/wide.h"

/* As kiln_open_temporary(). Until it is closed, the file is at `path`. */
kiln_descriptor kiln_open_named_temporary(wchar_t path[MAX_PATH]);

#endif
