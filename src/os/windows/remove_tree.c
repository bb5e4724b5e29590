#include "os/windows/handle.h"

static const kiln_opening to_remove = {.access = DELETE, .options = FILE_OPEN_REPARSE_POINT};

/* Removes a file or a link. Opens a directory again, to be listed and then removed.
 * `listed` are the attributes that go with the name. Wine shows a link of Unix's in those alone,
 * and has opened its target, which must stay. */
static kiln_descriptor remove_or_enter(kiln_descriptor file, DWORD listed, bool may_enter)
{
    FILE_BASIC_INFO opened;
    if (!GetFileInformationByHandleEx(kiln_handle_of(file), FileBasicInfo, &opened,
                                      sizeof opened) ||
        listed & ~opened.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return 0;
    const bool has_members =
        opened.FileAttributes & FILE_ATTRIBUTE_DIRECTORY && !kiln_is_link(file);
    const kiln_descriptor listing =
        has_members && may_enter ? kiln_reopen(file, FILE_LIST_DIRECTORY | DELETE) : 0;
    if (!listing)
        kiln_remove_file(file);
    return listing;
}

/* Depth costs no stack. Only 32 bits of a handle count. */
static void remove_directory(kiln_descriptor listing)
{
    int32_t parents[KILN_LONGEST_PATH / 2];
    kiln_entry entry;
    for (size_t depth = 0; listing;) {
        UNICODE_STRING name;
        if (!kiln_next_entry(listing, &entry, &name)) {
            kiln_remove_file(listing);
            kiln_close(listing);
            listing = depth ? parents[--depth] : 0;
            continue;
        }
        const kiln_descriptor member = kiln_open_wide(listing, name, to_remove);
        const kiln_descriptor inner =
            member ? remove_or_enter(member, entry.head.FileAttributes, depth < ARRAYSIZE(parents))
                   : 0;
        kiln_close(member);
        if (inner) {
            parents[depth++] = (int32_t)listing;
            listing = inner;
        }
    }
}

void kiln_remove_open_tree(kiln_descriptor top, const char *path)
{
    remove_directory(remove_or_enter(top, kiln_attributes_of(path), true));
}

void kiln_remove_tree(const char *path)
{
    const kiln_descriptor top = kiln_open_at(0, path, to_remove);
    if (top)
        kiln_remove_open_tree(top, path);
    kiln_close(top);
}
