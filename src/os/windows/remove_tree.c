#include "os/windows/handle.h"

static const kiln_opening to_remove = {.access = DELETE, .options = FILE_OPEN_REPARSE_POINT};

static void remove_tree(kiln_descriptor top, DWORD attributes, int depth);

static void remove_entry(void *user, kiln_descriptor directory, UNICODE_STRING name,
                         DWORD attributes)
{
    const kiln_descriptor entry = kiln_open_wide(directory, name, to_remove);
    if (entry)
        remove_tree(entry, attributes, *(const int *)user + 1);
    kiln_close(entry);
}

static void remove_members(kiln_descriptor directory, int depth)
{
    /* The stack may be as small as 1 MiB. */
    enum { DEEPEST = 256 };
    uint64_t room[(sizeof(FILE_FULL_DIR_INFO) + MAX_PATH * sizeof(wchar_t)) / sizeof(uint64_t)];
    const kiln_descriptor listing =
        depth < DEEPEST ? kiln_reopen(directory, FILE_LIST_DIRECTORY) : 0;
    if (listing)
        kiln_visit_directory(listing, room, sizeof room, remove_entry, &depth);
    kiln_close(listing);
}

/* `listed` are the attributes that go with the name. Wine shows a link of Unix's in those alone,
 * and has opened its target, which must stay. */
static void remove_tree(kiln_descriptor top, DWORD listed, int depth)
{
    FILE_BASIC_INFO opened;
    if (!GetFileInformationByHandleEx(kiln_handle_of(top), FileBasicInfo, &opened, sizeof opened) ||
        listed & ~opened.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return;
    if (opened.FileAttributes & FILE_ATTRIBUTE_DIRECTORY && !kiln_is_link(top))
        remove_members(top, depth);
    kiln_remove_file(top);
}

void kiln_remove_open_tree(kiln_descriptor top, const char *path)
{
    remove_tree(top, kiln_attributes_of(path), 0);
}

void kiln_remove_tree(const char *path)
{
    const kiln_descriptor top = kiln_open_at(0, path, to_remove);
    if (top)
        kiln_remove_open_tree(top, path);
    kiln_close(top);
}
