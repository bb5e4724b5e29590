#include "source/mirror_names.h"

#include "base/files.h"

#include <string.h>

static const char drive_folder[] = "/clkiln-drive-";

const char *kiln_mirror_add_root(kiln_text *out, const char *mirror, const char *path)
{
    kiln_text_add(out, mirror);
    if (kiln_is_separator(*path) || !kiln_path_is_absolute(path))
        return path;
    kiln_text_format(out, "%s%c%s", drive_folder, *path, kiln_is_separator(path[2]) ? "" : "/");
    return path + strlen("C:");
}

kiln_bytes kiln_mirror_restore_drives(kiln_arena *arena, kiln_bytes log)
{
    const size_t size = strlen(drive_folder);
    const char *at = log.data, *end = log.data + log.size;
    kiln_text text = {.arena = arena};
    for (const char *found = NULL;
         (found = kiln_find_text(at, end, drive_folder)) && found + size < end;
         at = found + size + 1) {
        kiln_text_append(&text, at, (size_t)(found - at));
        kiln_text_format(&text, "%c:", found[size]);
    }
    kiln_text_append(&text, at, (size_t)(end - at));
    return kiln_text_bytes(&text);
}
