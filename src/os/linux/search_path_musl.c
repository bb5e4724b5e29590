/* musl does not tell its search path, so this follows its rules. A kiln_search_path is a string of
 * directories, each ended by a colon or a newline. */
#include "os/linux/search_path.h"

#include "os/environment.h"
#include "os/file.h"
#include "os/linux/dynamic_section.h"

#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

const char kiln_loader_cache[] = "";

typedef struct run_path {
    FILE *out;
    const char *file;
} run_path;

static size_t size_of_origin_at(const char *text)
{
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (strncmp(text, spellings[i], strlen(spellings[i])) == 0)
            return strlen(spellings[i]);
    return 0;
}

static void expand_origin(void *user, const char *directories)
{
    const run_path *path = user;
    const int origin_size = (int)(kiln_path_base(path->file) - path->file) - 1;
    for (const char *at = directories; *at;) {
        const size_t skipped = size_of_origin_at(at);
        fprintf(path->out, "%.*s", skipped ? origin_size : 1, skipped ? path->file : at);
        at += skipped ? skipped : 1;
    }
    fputc(':', path->out);
}

static void add_run_path(FILE *out, const char *file)
{
    run_path path = {out, file};
    if (!file || !strchr(file, '/'))
        return;
    kiln_list_dynamic_strings(file, DT_RUNPATH, expand_origin, &path);
    kiln_list_dynamic_strings(file, DT_RPATH, expand_origin, &path);
}

static void add_system_path(FILE *out)
{
    struct utsname system = {0};
    uname(&system);
    char text[KILN_LONGEST_PATH];
    snprintf(text, sizeof text, "/etc/ld-musl-%s.path", system.machine);
    const kiln_descriptor file = kiln_open_to_read(text);
    if (!file)
        fputs("/lib:/usr/local/lib:/usr/lib", out);
    for (ptrdiff_t size = 0; file && (size = kiln_read_some(file, text, sizeof text)) > 0;)
        fwrite(text, 1, (size_t)size, out);
    kiln_close(file);
}

kiln_search_path *kiln_search_path_of(const char *library)
{
    char *executable = kiln_resolve_links("/proc/self/exe");
    char *text = NULL;
    size_t size = 0;
    FILE *out = executable || errno != ENOMEM ? open_memstream(&text, &size) : NULL;
    if (out) {
        const char *variable = kiln_get_variable("LD_LIBRARY_PATH");
        fprintf(out, "%s:", variable ? variable : "");
        add_run_path(out, library);
        add_run_path(out, executable);
        add_system_path(out);
    }
    const bool is_whole = out && fflush(out) == 0 && !ferror(out);
    if (out)
        fclose(out);
    free(executable);
    if (!is_whole)
        free(text);
    return is_whole ? (kiln_search_path *)text : NULL;
}

void kiln_visit_search_path(const kiln_search_path *path, kiln_name_fn *visit, void *user)
{
    for (const char *at = (const char *)path; *at; at += strspn(at, ":\n")) {
        char directory[KILN_LONGEST_PATH + 1];
        const size_t size = strcspn(at, ":\n");
        if (size > 0 && size < sizeof directory) {
            snprintf(directory, sizeof directory, "%.*s", (int)size, at);
            visit(user, directory);
        }
        at += size;
    }
}
