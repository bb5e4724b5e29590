/* LockFileEx() does not take a directory. So the lock is the owner's handle for writing, which
 * keeps out a sweep that shares the file with no writer. */
#include "os/shared/scratch_system.h"

#include "os/windows/handle.h"
#include "os/windows/security.h"

const uint64_t kiln_scratch_lock_kind = 1;

kiln_descriptor kiln_scratch_create(const char *path, kiln_file_kind kind)
{
    const kiln_opening file = {.access = FILE_GENERIC_WRITE | DELETE,
                               .disposition = FILE_CREATE,
                               .options = FILE_NON_DIRECTORY_FILE};
    const kiln_opening directory = {.access = FILE_ADD_FILE,
                                    .disposition = FILE_CREATE,
                                    .options = FILE_DIRECTORY_FILE,
                                    .is_private = true};
    return kiln_open_at(0, path, kind == KILN_DIRECTORY ? directory : file);
}

void kiln_scratch_remove_abandoned(const char *path, bool is_local)
{
    const kiln_opening alone = {.access = DELETE | READ_CONTROL,
                                .options = FILE_OPEN_REPARSE_POINT,
                                .unshared = FILE_SHARE_WRITE,
                                .is_hasty = true};
    const kiln_descriptor scratch = kiln_open_at(0, path, alone);
    kiln_permissions permissions;
    kiln_file_status status;
    if (scratch && kiln_read_permissions(scratch, &permissions) && permissions.is_ours &&
        kiln_stat_file(scratch, &status) && status.kind != KILN_OTHER_FILE &&
        (is_local || kiln_scratch_has_expired(status.modified.tv_sec)))
        kiln_remove_open_tree(scratch, path);
    kiln_close(scratch);
}
