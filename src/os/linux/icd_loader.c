#include "os/icd_loader.h"

#include "os/environment.h"
#include "os/file.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

const char kiln_layer_file_name[] = "libclkiln-layer.so";
const char kiln_usual_driver_registry[] = "/etc/OpenCL/vendors/";
const char kiln_usual_layer_registry[] = "/etc/OpenCL/layers";
const char kiln_empty_registry[] = "/dev/null";

void kiln_read_registration(const char *path, kiln_name_fn *visit, void *user)
{
    char text[KILN_LONGEST_PATH + 1];
    const kiln_descriptor file = kiln_open_to_read(path);
    const ptrdiff_t size = file ? kiln_read_some(file, text, sizeof text - 1) : 0;
    kiln_close(file);
    text[size > 0 ? size : 0] = '\0';
    text[strcspn(text, "\n")] = '\0';
    if (*text)
        visit(user, text);
}

void kiln_list_registered(const char *registry, const char *suffix, bool is_sorted,
                          kiln_name_fn *visit, void *user)
{
    struct dirent **members = NULL;
    const int count = scandir(registry, &members, NULL, is_sorted ? alphasort : NULL);
    for (int i = 0; i < count; i++) {
        const char *ending = strrchr(members[i]->d_name, '.');
        char path[KILN_LONGEST_PATH + 1];
        snprintf(path, sizeof path, "%s/%s", registry, members[i]->d_name);
        if (ending && strcmp(ending, suffix) == 0)
            kiln_read_registration(path, visit, user);
        free(members[i]);
    }
    free(members);
}

/* The kernel lays out the first environment as one string after another, above some random bytes
 * and below the executable's name. So what follows a string there is either the next variable or a
 * piece that was cut off. Nothing can be known of a string that setenv() made. */
static const char *cut_piece_after(const char *piece)
{
    const char *next = piece + strlen(piece) + 1;
    const bool is_in_first_environment =
        (uintptr_t)piece > getauxval(AT_RANDOM) && (uintptr_t)next < getauxval(AT_EXECFN);
    return is_in_first_environment && next[strcspn(next, "/:=")] != '=' ? next : NULL;
}

void kiln_list_cut_variable(const char *name, kiln_name_fn *visit, void *user)
{
    for (const char *at = kiln_get_variable(name); at;) {
        char library[KILN_LONGEST_PATH + 1];
        const size_t size = strcspn(at, ":");
        if (snprintf(library, sizeof library, "%.*s", (int)size, at) > 0)
            visit(user, library);
        at = at[size] ? at + size + 1 : cut_piece_after(at);
    }
}

void kiln_join_cut_variable(const char *name)
{
    char *value = (char *)kiln_get_variable(name);
    if (value && cut_piece_after(value))
        value[strlen(value)] = ':';
}
