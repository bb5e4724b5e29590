/* Who may do what with a file, for tests. os/testing.h sets a file's access. */
#ifndef KILN_OS_TESTING_RIGHTS_H
#define KILN_OS_TESTING_RIGHTS_H

#include <stdbool.h>

/* While this is on, the access of files binds this thread even if it is an administrator's. */
void kiln_obey_access(bool is_on);
/* Whether the user may do everything with this folder, and no ordinary other user anything. */
bool kiln_is_private(const char *path);
/* Makes a stranger its owner. Only an administrator can. */
bool kiln_give_away(const char *path);
bool kiln_make_executable(const char *path);

#endif
