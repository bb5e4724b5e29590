/* UTF-8 for the rest of clkiln, UTF-16 for Windows, and Windows's errors as causes. A function that
 * returns false or NULL has set the cause. */
#ifndef KILN_OS_WINDOWS_WIDE_H
#define KILN_OS_WINDOWS_WIDE_H

#include "os/file.h"
#include "os/path.h"

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

/* MinGW's headers lack these two. */
#ifndef ERROR_DIRECTORY_NOT_SUPPORTED
#define ERROR_DIRECTORY_NOT_SUPPORTED 336L
#endif
#ifndef ERROR_ELEVATION_REQUIRED
#define ERROR_ELEVATION_REQUIRED 740L
#endif

/* A kiln_descriptor is a HANDLE. INVALID_HANDLE_VALUE becomes 0. */
static inline kiln_descriptor kiln_descriptor_of(HANDLE handle)
{
    return handle == INVALID_HANDLE_VALUE ? 0 : (kiln_descriptor)handle;
}

static inline HANDLE kiln_handle_of(kiln_descriptor descriptor)
{
    return (HANDLE)descriptor;
}

/* These two set the cause, from a code of GetLastError() or from its current one, and return false.
 */
bool kiln_set_windows_cause(DWORD code);
bool kiln_set_last_windows_cause(void);
/* Whether that code would set the present cause. */
bool kiln_is_windows_cause(DWORD code);

/* These two return text that the caller frees. Nothing is lost on the way there and back: an
 * unpaired surrogate becomes three bytes that are not valid UTF-8, and so name no file. */
char *kiln_narrow(const wchar_t *text);
wchar_t *kiln_widen(const char *text);

typedef struct kiln_wide_path {
    wchar_t text[KILN_LONGEST_PATH + sizeof "\\\\?\\UNC"];
} kiln_wide_path;

/* Makes the full path that Win32 takes `path` for, with backslashes, and with \\?\ if it is long.
 * It refuses what is not UTF-8, and allocates nothing. */
bool kiln_widen_path(const char *path, kiln_wide_path *wide);
/* The same, always with \\?\. */
bool kiln_widen_literal_path(const char *path, kiln_wide_path *wide);
/* The same for a name within a directory: only its separators change. */
bool kiln_widen_name(const char *name, kiln_wide_path *wide);
/* Returns a path that the caller frees, with "/", and without \\?\ if it means the same so. */
char *kiln_narrow_path(const wchar_t *path);

#endif
