/* Follows `#include MACRO`, until no file brings a definition that gives a new target. */
#include "source/includes.h"

#include "base/files.h"
#include "os/spelling.h"
#include "os/text.h"

#include <string.h>

static void define(kiln_snapshot *snapshot, const char *definition)
{
    kiln_macro *macro = kiln_macros_define(&snapshot->macros, definition);
    for (size_t i = 0; macro && i < macro->readers.count; i++) {
        kiln_site *site = macro->readers.items[i];
        if (!site->is_queued)
            site->is_queued = KILN_PUSH(snapshot->reader.arena, &snapshot->queued_sites, site);
    }
    if (macro)
        macro->readers.count = 0;
}

/* Checks each define, makes it known to macro includes, and adds its value to `values`. */
static void note_defines(kiln_snapshot *snapshot, const kiln_defines *defines, kiln_strings *values)
{
    kiln_arena *arena = snapshot->reader.arena;
    for (size_t i = 0; i < defines->count; i++) {
        const kiln_define *given = &defines->items[i];
        if (!given->value)
            continue;
        /* The compiler would look in the staging directory, and the key would lack its answer. */
        if (strstr(given->value, "__has_include") || strstr(given->value, "__has_embed"))
            kiln_snapshot_mark_uncacheable(snapshot, "the define %s asks whether a file exists",
                                           given->name);
        if (snapshot->has_macro_includes)
            define(snapshot, kiln_format(arena, "%s %s", given->head, given->value));
        kiln_strings_add(arena, values, given->value);
    }
}

static void harvest_definitions(kiln_snapshot *snapshot)
{
    for (; snapshot->harvested_nodes < snapshot->nodes.count; snapshot->harvested_nodes++) {
        const kiln_node *node = snapshot->nodes.items[snapshot->harvested_nodes];
        const kiln_content *content = node->file->content;
        for (size_t i = 0; content->first_node == node && i < content->scan.definitions.count; i++)
            define(snapshot, content->scan.definitions.items[i]);
    }
}

/* A forwarding file works only where the compiler looks beside the includer. It cannot say "no
 * such file" to __has_include, nor make it fail. NVRTC finds one by its name in either form. */
static bool can_forward(const kiln_site *site, const kiln_resolution *resolution, bool any_form)
{
    if (site->directive->is_next)
        return false;
    if (resolution->outcome == KILN_LEFT_TO_COMPILER)
        return true;
    return (any_form || resolution->spelling[0] == '"') &&
           !kiln_path_is_absolute(resolution->spelling + 1) &&
           (site->directive->kind == KILN_DIRECTIVE_INCLUDE ||
            (resolution->outcome != KILN_ABSENT && resolution->outcome != KILN_UNANSWERABLE));
}

static bool can_name_forwarder(const kiln_snapshot *snapshot, const kiln_resolution *resolution)
{
    return snapshot->headers_in_memory || resolution->outcome == KILN_LEFT_TO_COMPILER ||
           kiln_can_name_file(kiln_spelled_name(snapshot->reader.arena, resolution->spelling));
}

/* Forwarding is preferred even for one spelling: the include then still fails, as it should, in a
 * branch where its macro is not defined. */
static void expand_site(kiln_snapshot *snapshot, kiln_site *site)
{
    kiln_spellings spellings = {0};
    const bool is_known = kiln_macros_expand(&snapshot->macros, site->directive->operand,
                                             site->directive->operand_end, site, &spellings);
    site->resolutions.count = 0;
    site->is_forwarded = true;
    site->leads_to_copies = false;
    for (size_t i = 0; is_known && i < spellings.count; i++) {
        const kiln_resolution found =
            kiln_includes_resolve(snapshot, site, spellings.items[i].text);
        /* Such a name could only make an #include fail, but __has_include may test it. */
        if (spellings.items[i].is_far_fetched && found.outcome == KILN_LEFT_TO_COMPILER &&
            site->directive->kind == KILN_DIRECTIVE_INCLUDE)
            continue;
        site->is_forwarded &=
            can_forward(site, &found, snapshot->reader.is_cpp && spellings.count > 1) &&
            can_name_forwarder(snapshot, &found);
        (void)KILN_PUSH(snapshot->reader.arena, &site->resolutions, found);
    }
    if (!is_known || (!site->is_forwarded && site->resolutions.count > 1 && !snapshot->verbatim))
        kiln_snapshot_mark_uncacheable(
            snapshot, "%s includes a file whose name macros make, and it could be %s",
            site->node->file->name,
            is_known ? "one of several absolute or <bracketed> names" : "anything");
}

/* Where the compiler would look for this spelling of a site that stays as written. */
static kiln_bytes place_of(const kiln_snapshot *snapshot, const kiln_site *site,
                           const char *spelling)
{
    kiln_arena *arena = snapshot->reader.arena;
    const char *name = kiln_spelled_name(arena, spelling);
    return kiln_bytes_of(
        snapshot->headers_in_memory
            ? name
            : kiln_format(arena, "%zu:%s", site->node->index,
                          kiln_path_folded(arena, kiln_path_tidy(arena, name, NULL))));
}

/* A forwarding file cannot also be the folder of another. */
static void check_folders(kiln_snapshot *snapshot, const kiln_site *site, const kiln_map *places,
                          const char *spelling)
{
    for (const char *slash = spelling; (slash = strpbrk(slash, kiln_path_separators)); slash++) {
        const char *folder =
            kiln_format(snapshot->reader.arena, "%.*s\"", (int)(slash - spelling), spelling);
        if (kiln_map_get(places, place_of(snapshot, site, folder)))
            kiln_snapshot_mark_uncacheable(snapshot,
                                           "%s includes %s, which macros also use as a folder",
                                           site->node->file->name, folder);
    }
}

/* One place cannot hold a forwarding file for two targets, or both hold one and stay empty. */
static kiln_bytes check_place(kiln_snapshot *snapshot, const kiln_site *site,
                              const kiln_map *places, const kiln_resolution *mine)
{
    const kiln_bytes place = place_of(snapshot, site, mine->spelling);
    const kiln_resolution *other = kiln_map_get(places, place);
    if (other && (other->outcome != mine->outcome || other->node != mine->node))
        kiln_snapshot_mark_uncacheable(snapshot,
                                       "%s includes %s, which macros could turn into two files",
                                       site->node->file->name, mine->spelling);
    return place;
}

static kiln_map place_forwarders(kiln_snapshot *snapshot)
{
    kiln_map places = {0};
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++) {
            kiln_resolution *mine = &site->resolutions.items[r];
            if (kiln_needs_forwarder(site, mine))
                kiln_map_set(snapshot->reader.arena, &places,
                             check_place(snapshot, site, &places, mine), mine);
        }
    }
    return places;
}

/* A name that is left to the compiler must not find the forwarding file of another include. */
static void check_forwarders(kiln_snapshot *snapshot)
{
    const kiln_map places = place_forwarders(snapshot);
    for (size_t i = 0; places.count && i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++) {
            const kiln_resolution *mine = &site->resolutions.items[r];
            if (!snapshot->headers_in_memory && kiln_needs_forwarder(site, mine))
                check_folders(snapshot, site, &places, mine->spelling);
            if (mine->outcome == KILN_LEFT_TO_COMPILER &&
                (snapshot->headers_in_memory || *mine->spelling == '"'))
                check_place(snapshot, site, &places, mine);
        }
    }
}

/* A file staged twice is two files to the compiler. Rendering corrects "#pragma once" for that, but
 * cannot correct #import or _Pragma("once"). */
static void check_once_only(kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        const char *text = file->content->text.data;
        if (file->content->has_several_nodes && (snapshot->uses_import || strstr(text, "\"once\"")))
            kiln_snapshot_mark_uncacheable(
                snapshot, "%s is reached through two folders, and may be once-only", file->name);
    }
}

/* CCCL pastes "__" to other names, and lexing all of it for their pieces would double the time of
 * a hit. So there, as in the toolkit, only a file with the start of such a name counts. */
static bool may_hold_pieces(const kiln_snapshot *snapshot, const kiln_file *file)
{
    if (file->is_built_in || file->content->scan.may_use_predefined)
        return !file->is_built_in;
    return !file->is_supplied &&
           !(snapshot->reader.is_cpp &&
             kiln_matches_pattern("?(*/)@(cub|thrust|cuda/std|cuda/__*)/*", file->name));
}

/* `texts` holds the values of the defines. */
static unsigned find_uses(const kiln_snapshot *snapshot, kiln_strings *texts)
{
    kiln_arena *arena = snapshot->reader.arena;
    bool may_use = false;
    for (size_t i = 0; i < texts->count; i++)
        may_use |= kiln_scan_text(arena, kiln_bytes_of(texts->items[i]), false).may_use_predefined;
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        may_use |= !file->is_built_in && file->content->scan.may_use_predefined;
    }
    for (size_t i = 0; may_use && i < snapshot->nodes.count; i++) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        if (may_hold_pieces(snapshot, file))
            kiln_strings_add(arena, texts, file->content->text.data);
    }
    return may_use ? kiln_predefined_uses(arena, texts, snapshot->reader.is_cpp) : 0;
}

static bool has_twin(const kiln_site *site, size_t index)
{
    const kiln_resolution *all = site->resolutions.items;
    for (size_t i = 0; kiln_file_names_ignore_case && i < index; i++)
        if (kiln_equal_ignoring_case(all[i].spelling, all[index].spelling))
            return true;
    return false;
}

/* The spelling becomes part of the copy's path, and must not lead to another's. It keeps its
 * quotes there, which not every system allows. Where names ignore case, two must not be one. */
static bool can_copy(const kiln_snapshot *snapshot, const kiln_site *site)
{
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const char *spelling = site->resolutions.items[i].spelling;
        if (strstr(spelling, "/..") || strpbrk(spelling, "\\>") ||
            (!snapshot->headers_in_memory && (!kiln_can_name_file(spelling) || has_twin(site, i))))
            return false;
    }
    return site->directive->kind == KILN_DIRECTIVE_INCLUDE;
}

/* __INCLUDE_LEVEL__ would count a forwarding file as a level. */
static void do_without_forwarders(kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++)
            site->is_forwarded &= !kiln_needs_forwarder(site, &site->resolutions.items[r]);
        if (site->is_forwarded || site->resolutions.count < 2)
            continue;
        site->leads_to_copies = true;
        for (size_t r = 0; r < site->resolutions.count; r++)
            if (site->resolutions.items[r].node)
                site->resolutions.items[r].node->file->content->has_several_nodes = true;
        if (!can_copy(snapshot, site))
            kiln_snapshot_mark_uncacheable(
                snapshot,
                "__INCLUDE_LEVEL__ is used, and %s includes a macro that could "
                "name one of several files",
                site->node->file->name);
    }
}

/* __TIMESTAMP__ is the date of the file that holds it, which a copy does not have. */
static void keep_dates_of_files(kiln_snapshot *snapshot)
{
    /* A prologue includes only the OpenCL shim, which cannot do without copies. */
    const kiln_node *prologue = snapshot->parts[KILN_PART_PROLOGUE];
    if (prologue && prologue->file->content->scan.names_files)
        return;
    for (size_t i = 0; i < snapshot->nodes.count; i++)
        if (*snapshot->nodes.items[i]->file->path)
            kiln_snapshot_mark_uncacheable(snapshot, "__TIMESTAMP__ asks for the date of a file");
}

bool kiln_snapshot_expand(kiln_snapshot *snapshot, const kiln_defines *early,
                          const kiln_defines *late)
{
    kiln_strings texts = {0};
    note_defines(snapshot, early, &texts);
    note_defines(snapshot, late, &texts);
    if (snapshot->has_macro_includes)
        harvest_definitions(snapshot);
    for (size_t i = 0; i < snapshot->queued_sites.count && !snapshot->uncacheable; i++) {
        kiln_site *site = snapshot->queued_sites.items[i];
        site->is_queued = false;
        expand_site(snapshot, site);
        if (!kiln_includes_follow(snapshot))
            return false;
        harvest_definitions(snapshot);
    }
    snapshot->queued_sites.count = 0;
    snapshot->uses = snapshot->is_for_table ? 0 : find_uses(snapshot, &texts);
    /* The rest concerns the staged copies. */
    if (snapshot->verbatim)
        return kiln_reader_ok(&snapshot->reader);
    if (snapshot->uses & KILN_USES_INCLUDE_LEVEL)
        do_without_forwarders(snapshot);
    if (snapshot->uses & KILN_USES_TIMESTAMP)
        keep_dates_of_files(snapshot);
    check_forwarders(snapshot);
    check_once_only(snapshot);
    return kiln_reader_ok(&snapshot->reader);
}

/* The reader remembers every look-up, so following the includes again reads no file. It only
 * notices what has come to lie in the working directory, which the compiler must still not find. */
bool kiln_snapshot_admit_missing(kiln_snapshot *snapshot, const kiln_defines *early,
                                 const kiln_defines *late)
{
    snapshot->admits_missing = true;
    snapshot->followed_nodes = 0;
    return kiln_includes_follow(snapshot) && kiln_snapshot_expand(snapshot, early, late);
}
