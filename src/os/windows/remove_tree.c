#include "os/windows/handle.h"

static const kiln_opening to_remove = {.access = DELETE, .options = FILE_OPEN_REPARSE_POINT};

/* `listed` are the attributes that go with the name. Wine shows a link of Unix's in those alone,
 * and has opened its target, which must stay. All levels share `entry`, to spare the stack. */
static void remove_tree(kiln_descriptor top, DWORD listed, kiln_entry *entry, int depth)
{
    enum { DEEPEST = KILN_LONGEST_PATH / 2 };
    FILE_BASIC_INFO opened;
    if (!GetFileInformationByHandleEx(kiln_handle_of(top), FileBasicInfo, &opened, sizeof opened) ||
        listed & ~opened.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return;
    const bool has_members = opened.FileAttributes & FILE_ATTRIBUTE_DIRECTORY && !kiln_is_link(top);
    const kiln_descriptor listing =
        has_members && depth < DEEPEST ? kiln_reopen(top, FILE_LIST_DIRECTORY) : 0;
    for (UNICODE_STRING name; listing && kiln_next_entry(listing, entry, &name);) {
        const kiln_descriptor member = kiln_open_wide(listing, name, to_remove);
        if (member)
            remove_tree(member, entry->head.FileAttributes, entry, depth + 1);
        kiln_close(member);
    }
    kiln_close(listing);
    kiln_remove_file(top);
}

void kiln_remove_open_tree(kiln_descriptor top, const char *path)
{
    kiln_entry entry;
    remove_tree(top, kiln_attributes_of(path), &entry, 0);
}

void kiln_remove_tree(const char *path)
{
    const kiln_descriptor top = kiln_open_at(0, path, to_remove);
    if (top)
        kiln_remove_open_tree(top, path);
    kiln_close(top);
}
