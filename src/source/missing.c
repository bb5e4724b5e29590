#include "source/missing.h"

#include "base/files.h"
#include "source/includes.h"

#include <string.h>

/* Each name is checked for one of these reasons, whose digit ends the #error. */
typedef enum check_kind {
    OPEN_TEST = '0', /* the source itself asks the compiler */
    ANSWERED_TEST,   /* the source says "no", which is wrong if the compiler has such a header */
    MACRO_INCLUDE,   /* the source would fail without the file, if it got to that line */
    ADMITTED /* the compiler may look for it, but another rank's working directory may hold one */
} check_kind;

static const char opening[] = "\n#if __has_include(";
static const char closing[] = ")\n#error " KILN_MISSING_FILE_MARK "_";

bool kiln_tests_only_missing_files(const kiln_site *site)
{
    bool has_missing = false;
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *resolution = &site->resolutions.items[i];
        if (!resolution->is_missing && resolution->outcome != KILN_ABSENT)
            return false;
        has_missing |= resolution->is_missing;
    }
    return has_missing && site->directive->kind == KILN_DIRECTIVE_HAS_INCLUDE;
}

static void add_check(kiln_text *text, const char *spelling, check_kind kind)
{
    kiln_text_format(text, "%s%s%s%c", opening, spelling, closing, kind);
    if (kind == ADMITTED)
        kiln_text_format(text, ": the compiling rank has %s in its working directory", spelling);
    kiln_text_format(text, "\n#endif");
}

static void add_checks(kiln_text *text, const kiln_site *site, check_kind kind)
{
    for (size_t i = 0; i < site->resolutions.count; i++)
        if (site->resolutions.items[i].is_missing)
            add_check(text, site->resolutions.items[i].spelling, kind);
}

const char *kiln_missing_file_check(const kiln_snapshot *snapshot, kiln_arena *arena)
{
    if (snapshot->uncacheable)
        return "";
    kiln_text checks = {.arena = arena};
    for (size_t i = 0; !snapshot->admits_missing && i < snapshot->missing_macro_includes.count; i++)
        add_check(&checks, snapshot->missing_macro_includes.items[i], MACRO_INCLUDE);
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        if (snapshot->admits_missing)
            add_checks(&checks, site, ADMITTED);
        else if (site->directive->kind == KILN_DIRECTIVE_HAS_INCLUDE)
            add_checks(&checks, site,
                       kiln_tests_only_missing_files(site) ? ANSWERED_TEST : OPEN_TEST);
    }
    return checks.size ? kiln_format(arena, "#ifdef __has_include%s\n#endif\n", checks.data) : "";
}

/* A file in the working directory says nothing of the compiler's own headers. */
static bool is_needless(const kiln_unit *unit, const char *name, char kind, kiln_arena *arena)
{
    if (kind == ADMITTED)
        return !kiln_is_file(name);
    if (kind == OPEN_TEST || (unit->flags & KILN_UNIT_HAS_COMPILED))
        return kind != OPEN_TEST;
    return kind == ANSWERED_TEST &&
           (kiln_is_file(name) || kiln_is_file(kiln_path_join(arena, unit->directory, name)));
}

void kiln_relax_missing_file_check(kiln_unit *unit, kiln_arena *arena)
{
    if (!strstr(unit->source.data, closing))
        return;
    kiln_text source = {.arena = arena};
    kiln_text_append(&source, unit->source.data, unit->source.size);
    for (char *end = source.data; end && (end = strstr(end, closing)); end++) {
        const char *start = kiln_after(kiln_find_last(source.data, end, '\n'), opening);
        if (!start)
            continue;
        const char *spelling = kiln_format(arena, "%.*s", (int)(end - start), start);
        /* The #error becomes a comment, so that every line keeps its number. */
        if (is_needless(unit, kiln_spelled_name(arena, spelling), end[strlen(closing)], arena))
            end[2] = end[3] = '/';
    }
    unit->source = kiln_text_bytes(&source);
}

bool kiln_log_blames_missing_file(const kiln_snapshot *snapshot, kiln_bytes log)
{
    return !snapshot->admits_missing && (log.size ? strstr(log.data, KILN_MISSING_FILE_MARK) != NULL
                                                  : snapshot->missing_macro_includes.count ||
                                                        kiln_snapshot_has_missing(snapshot));
}
