#include "compile_commands_files.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/wire.h"
#include "os/directory.h"
#include "paths.h"
#include "save.h"

static bool make_directory(const char *path, clkiln_error *error)
{
    return kiln_make_private_directory(path) ||
           refuse(error, "cannot create %s: %s", path, kiln_describe_cause().text);
}

/* A file that is there already is trusted, so nobody else may be able to put one there. */
static bool check_private(const char *path, clkiln_error *error)
{
    kiln_directory directory = {0};
    const bool is_private = kiln_directory_open(&directory, path, true) == KILN_DIRECTORY_OPENED;
    kiln_directory_close(&directory);
    return is_private ||
           refuse(error, "%s is not yours alone; name another directory with --cache-dir", path);
}

static const char *path_for(const char *cache_dir, kiln_bytes content, clkiln_error *error)
{
    if (!*cache_dir) {
        refuse(error, "clangd needs files in the cache directory; name one with --cache-dir");
        return NULL;
    }
    const char *folder = format_text("%s/editor", cache_dir);
    return make_directory(cache_dir, error) && make_directory(folder, error) &&
                   check_private(folder, error)
               ? format_text("%s/%s", folder, kiln_hash_hex(kiln_hash_of(content)).text)
               : NULL;
}

static bool keep(const char *path, kiln_bytes text, clkiln_error *error)
{
    return kiln_is_file(path) ||
           (make_directory(directory_of(path), error) && save_bytes(path, text, error));
}

const char *keep_text(const char *cache_dir, kiln_bytes text, clkiln_error *error)
{
    const char *stem = path_for(cache_dir, text, error);
    const char *path = stem ? format_text("%s.h", stem) : NULL;
    return path && keep(path, text, error) ? path : NULL;
}

const char *keep_headers(const char *cache_dir, const clkiln_file *headers, size_t count,
                         clkiln_error *error)
{
    kiln_text content = new_text();
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        kiln_put_string(&content, headers[i].name);
        kiln_put_string(&content, headers[i].text);
        depth = KILN_MAX(depth, kiln_path_climbs(headers[i].name));
    }
    const char *folder =
        path_for(cache_dir, (kiln_bytes){finish_text(&content), content.size}, error);
    /* It lies so deep that no name climbs out of the folder that the hash names. */
    for (; folder && depth > 0; depth--)
        folder = format_text("%s/in", folder);
    bool is_kept = folder && make_directory(folder, error);
    for (size_t i = 0; is_kept && i < count; i++)
        is_kept = keep(format_text("%s/%s", folder, headers[i].name),
                       kiln_bytes_of(headers[i].text), error);
    return is_kept ? folder : NULL;
}
