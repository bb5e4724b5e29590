#include "os/directory.h"

#include "os/scratch.h"
#include "os/windows/handle.h"
#include "os/windows/security.h"

const char kiln_how_to_keep_writers_out[] = "take that right from them with icacls";
/* The number is that of the group Users, whose name depends on the language. */
const char kiln_how_to_let_readers_in[] =
    "run icacls on it with /grant \"*S-1-5-32-545:(OI)(CI)RX\"";

static kiln_directory_access check_permissions(kiln_descriptor directory, bool must_be_ours)
{
    kiln_permissions permissions;
    if (!directory || !kiln_read_permissions(directory, &permissions))
        return KILN_DIRECTORY_UNREACHABLE;
    kiln_set_cause(KILN_CAUSE_REFUSED);
    if (must_be_ours && !permissions.is_ours)
        return KILN_DIRECTORY_NOT_OURS;
    return permissions.others_may_write ? KILN_DIRECTORY_OTHERS_MAY_WRITE : KILN_DIRECTORY_OPENED;
}

kiln_directory_access kiln_directory_open(kiln_directory *directory, const char *path,
                                          bool must_be_ours)
{
    const kiln_opening how = {.access = FILE_TRAVERSE | READ_CONTROL,
                              .options = FILE_DIRECTORY_FILE};
    *directory = (kiln_directory){path, kiln_open_at(0, path, how)};
    const kiln_directory_access result = check_permissions(directory->descriptor, must_be_ours);
    if (result != KILN_DIRECTORY_OPENED)
        kiln_directory_close(directory);
    return result;
}

void kiln_directory_close(kiln_directory *directory)
{
    kiln_close(directory->descriptor);
    directory->descriptor = 0;
}

bool kiln_directory_is_writable(const kiln_directory *directory)
{
    const kiln_descriptor writable = kiln_reopen(directory->descriptor, FILE_ADD_FILE);
    kiln_close(writable);
    return writable;
}

/* SMB's client remembers a failed look-up for a few seconds, and offers no way to forget it. At
 * worst, two hosts then compile one program. */
void kiln_directory_refresh(const char *path)
{
    (void)path;
}

/* A name with an unpaired surrogate is left out, since no UTF-8 could open it. */
static bool list_and_close(kiln_descriptor listing, kiln_name_fn *visit, void *user)
{
    if (!listing)
        return false;
    kiln_entry entry;
    for (UNICODE_STRING name; kiln_next_entry(listing, &entry, &name);) {
        char narrow[3 * KILN_LONGEST_FILE_NAME + 1] = "";
        if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, name.Buffer,
                                name.Length / (int)sizeof *name.Buffer, narrow, sizeof narrow - 1,
                                NULL, NULL))
            visit(user, narrow);
    }
    kiln_close(listing);
    return kiln_is_windows_cause(ERROR_NO_MORE_FILES);
}

bool kiln_directory_list(const kiln_directory *directory, kiln_name_fn *visit, void *user)
{
    return list_and_close(kiln_reopen(directory->descriptor, FILE_LIST_DIRECTORY), visit, user);
}

bool kiln_list_folder(const char *path, kiln_name_fn *visit, void *user)
{
    const kiln_opening how = {.access = FILE_LIST_DIRECTORY, .options = FILE_DIRECTORY_FILE};
    return list_and_close(kiln_open_at(0, path, how), visit, user);
}

bool kiln_stat_member(const kiln_directory *directory, const char *name, kiln_file_status *status)
{
    return kiln_stat_at(directory->descriptor, name, FILE_OPEN_REPARSE_POINT, status);
}

kiln_descriptor kiln_open_member(const kiln_directory *directory, const char *name)
{
    return kiln_open_at(directory->descriptor, name, (kiln_opening){.access = FILE_GENERIC_READ});
}

/* Removers take turns, so that none moves a file that another has moved already. */
static kiln_descriptor open_to_remove(const kiln_directory *directory, const char *name, ULONG kind)
{
    return kiln_open_at(directory->descriptor, name,
                        (kiln_opening){.access = DELETE,
                                       .options = kind | FILE_OPEN_REPARSE_POINT,
                                       .unshared = FILE_SHARE_DELETE});
}

bool kiln_remove_member(const kiln_directory *directory, const char *name)
{
    const kiln_descriptor file = open_to_remove(directory, name, FILE_NON_DIRECTORY_FILE);
    const bool ok = file && kiln_unlink_file(file, directory->descriptor);
    kiln_close(file);
    return ok;
}

/* A file keeps the permissions of the place where it was made, so one that moves up from here can
 * be read by the directory's readers only if this inherits from it. */
bool kiln_make_subdirectory(const kiln_directory *directory, const char *name)
{
    return kiln_create_directory(directory->descriptor, name, false);
}

bool kiln_remove_subdirectory(const kiln_directory *directory, const char *name)
{
    const kiln_descriptor inner = open_to_remove(directory, name, FILE_DIRECTORY_FILE);
    const bool ok = inner && kiln_remove_file(inner);
    kiln_close(inner);
    return ok;
}

/* Where an open file cannot be replaced and its reader does not finish soon, it is removed first.
 * Another writer may then take the name before this one does. */
static bool put_in_place(kiln_descriptor file, const kiln_directory *directory, const char *name)
{
    enum { ROUNDS = 8 };
    for (int round = 0; !kiln_rename_file(file, directory->descriptor, name); round++)
        if (round == ROUNDS || !kiln_may_be_in_use() ||
            !(kiln_remove_member(directory, name) || kiln_cause_is_absence()))
            return false;
    return true;
}

bool kiln_replace_member(const kiln_directory *directory, const char *name,
                         const char *scratch_stem, const kiln_bytes *parts, size_t count)
{
    kiln_scratch partial;
    bool ok = kiln_scratch_open(&partial, directory->path, scratch_stem, NULL, KILN_REGULAR_FILE);
    for (size_t i = 0; ok && i < count; i++)
        ok = kiln_write_all(partial.descriptor, parts[i]);
    ok = ok && put_in_place(partial.descriptor, directory, name);
    kiln_scratch_close(&partial, ok);
    return ok;
}

kiln_descriptor kiln_open_member_to_append(const kiln_directory *directory, const char *name)
{
    return kiln_create_at(directory->descriptor, name,
                          (kiln_opening){.access = FILE_APPEND_DATA, .is_private = true});
}

int64_t kiln_appended_size(kiln_descriptor file)
{
    LARGE_INTEGER size;
    if (GetFileSizeEx(kiln_handle_of(file), &size))
        return size.QuadPart;
    kiln_set_last_windows_cause();
    return -1;
}
