#include "task/key.h"

#include "source/includes.h"
#include "source/verbatim.h"

#include <string.h>

typedef enum ingredient_kind {
    SETTING,
    EARLY_DEFINE,
    LATE_DEFINE,
    SOURCE_FILE,
    INCLUDE_GRAPH,
    KIND_COUNT
} ingredient_kind;

static void add(kiln_text *ingredients, ingredient_kind kind, const char *name, kiln_hash hash)
{
    kiln_put_number(ingredients, kind);
    kiln_put_string(ingredients, name);
    kiln_put_hash(ingredients, hash);
}

void kiln_key_add(kiln_text *ingredients, const char *label, kiln_bytes value)
{
    add(ingredients, SETTING, label, kiln_hash_of(value));
}

void kiln_key_add_strings(kiln_text *ingredients, const char *label, const kiln_strings *values)
{
    kiln_text encoded = {.arena = ingredients->arena};
    kiln_put_strings(&encoded, values);
    kiln_key_add(ingredients, label, kiln_text_bytes(&encoded));
}

void kiln_key_add_device(kiln_text *ingredients, const kiln_strings *identity)
{
    for (size_t i = 0; i + 1 < identity->count; i += 2)
        kiln_key_add(ingredients, identity->items[i], kiln_bytes_of(identity->items[i + 1]));
}

static void add_defines(kiln_text *ingredients, ingredient_kind kind, const kiln_defines *defines)
{
    for (size_t i = 0; i < defines->count; i++) {
        const kiln_define *define = &defines->items[i];
        /* The head's NUL separates it from the value, and its absence marks a removal. */
        const kiln_bytes parts[] = {{define->head, strlen(define->head) + (define->value != NULL)},
                                    kiln_bytes_of(define->value)};
        add(ingredients, kind, define->name, kiln_hash_parts(parts, KILN_COUNT(parts)));
    }
}

void kiln_key_add_defines(kiln_text *ingredients, const kiln_defines *early,
                          const kiln_defines *late)
{
    add_defines(ingredients, EARLY_DEFINE, early);
    add_defines(ingredients, LATE_DEFINE, late);
}

static void put_node(kiln_text *graph, const kiln_node *node)
{
    kiln_put_number(graph, node ? node->index + 1 : 0);
}

static void put_site(kiln_text *graph, const kiln_site *site)
{
    kiln_put_number(graph, site->resolutions.count);
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *resolution = &site->resolutions.items[i];
        kiln_put_string(graph, resolution->spelling);
        kiln_put_number(graph, resolution->outcome);
        put_node(graph, resolution->node);
    }
}

/* A name that leads to no file is left out. The files that are there decide which names are tried.
 */
static void add_verbatim(kiln_text *ingredients, const kiln_verbatim *build)
{
    kiln_key_add(ingredients, "the source", build->source);
    kiln_key_add(ingredients, "the options", kiln_bytes_of(build->options));
    if (build->shows_directory)
        kiln_key_add(ingredients, "the working directory", kiln_bytes_of(build->directory));
    for (size_t i = 0; i < build->inputs.count; i++) {
        const kiln_input *input = build->inputs.items[i];
        if (input->sighting.is_there)
            add(ingredients, SOURCE_FILE, input->file.name, input->hash);
    }
}

static bool tests_new_standard_header(const kiln_snapshot *snapshot, kiln_arena *arena)
{
    for (size_t i = 0; snapshot->supplied.supply && i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++) {
            const kiln_resolution *found = &site->resolutions.items[r];
            if (site->directive->kind == KILN_DIRECTIVE_HAS_INCLUDE && !found->node &&
                kiln_is_new_standard_header(snapshot->supplied.supply,
                                            kiln_spelled_name(arena, found->spelling)))
                return true;
        }
    }
    return false;
}

/* Since release 0.1.0 the prelude has only lost one case of an #error, so its programs keep their
 * keys. Any further edit gives it a hash of its own. */
static kiln_hash hash_in_key(const kiln_content *content)
{
    kiln_hash hash = content->hash;
    if (strcmp(kiln_hash_hex(hash).text, "374863d026d17cb8e07a09431d4fcac6") == 0)
        kiln_hash_parse("aead83351729ab7ef60e0537bf16c07e", &hash);
    return hash;
}

void kiln_key_add_snapshot(kiln_text *ingredients, const kiln_snapshot *snapshot)
{
    const char version = KILN_FORMAT_VERSION;
    kiln_key_add(ingredients, "clkiln's format", (kiln_bytes){&version, 1});
    if (snapshot->verbatim) {
        add_verbatim(ingredients, snapshot->verbatim);
        return;
    }
    /* Release 0.1.0 let an OpenCL compiler find such a file by itself, and stored the result. */
    if (!snapshot->headers_in_memory && kiln_snapshot_has_missing(snapshot))
        kiln_key_add(ingredients, "the check for missing includes", kiln_bytes_of("1"));
    /* It also counted its own files in these two macros. */
    const unsigned nesting =
        KILN_USES_INCLUDE_LEVEL | (snapshot->headers_in_memory ? 0U : KILN_USES_BASE_FILE);
    if (snapshot->uses & nesting && kiln_snapshot_needs_staging(snapshot))
        kiln_key_add(ingredients, "the nesting of includes", kiln_bytes_of("1"));
    /* And it had fewer standard headers. A program that includes a new one did not compile. */
    if (tests_new_standard_header(snapshot, ingredients->arena))
        kiln_key_add(ingredients, "the set of standard headers", kiln_bytes_of("1"));
    /* The key is in the source, so this gets past the driver's own cache too. */
    if (kiln_snapshot_why_fleeting(snapshot))
        add(ingredients, SETTING, "the time", kiln_unique_hash());
    kiln_text graph = {.arena = ingredients->arena};
    for (size_t part = 0; part < KILN_PART_COUNT; part++)
        put_node(&graph, snapshot->parts[part]);
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_node *node = snapshot->nodes.items[i];
        const kiln_content *content = node->file->content;
        add(ingredients, SOURCE_FILE, node->file->name, hash_in_key(content));
        put_node(&graph, content->first_node);
        for (size_t site = 0; site < content->scan.directives.count; site++)
            put_site(&graph, &node->sites[site]);
    }
    add(ingredients, INCLUDE_GRAPH, "what an include leads to",
        kiln_hash_of(kiln_text_bytes(&graph)));
}

typedef struct ingredient {
    ingredient_kind kind;
    const char *name;
    kiln_bytes identity; /* the encoded kind and name */
    kiln_hash hash;
} ingredient;

static bool get_ingredient(kiln_reader *in, ingredient *item)
{
    kiln_reader ahead = *in;
    item->kind = (ingredient_kind)kiln_get_below(&ahead, KIND_COUNT);
    item->name = kiln_get_string(&ahead);
    item->identity = (kiln_bytes){in->rest.data, in->rest.size - ahead.rest.size};
    item->hash = kiln_get_hash(&ahead);
    *in = ahead.failed ? *in : ahead;
    return !ahead.failed;
}

kiln_bytes kiln_get_ingredients(kiln_reader *in)
{
    const kiln_bytes all = in->rest;
    for (ingredient item; get_ingredient(in, &item);)
        continue;
    return (kiln_bytes){all.data, all.size - in->rest.size};
}

typedef struct inventory {
    KILN_LIST(ingredient) list;
    kiln_map by_identity;
} inventory;

static inventory take_inventory(kiln_arena *arena, kiln_bytes encoded)
{
    inventory all = {0};
    kiln_reader in = {.rest = encoded};
    for (ingredient item; get_ingredient(&in, &item);)
        (void)KILN_PUSH(arena, &all.list, item);
    for (size_t i = 0; i < all.list.count; i++)
        kiln_map_set(arena, &all.by_identity, all.list.items[i].identity, &all.list.items[i]);
    return all;
}

typedef struct explanation {
    kiln_text text;
    size_t count;
} explanation;

enum { MOST_SHOWN = 3 };

static void say(explanation *story, const ingredient *item, const char *what)
{
    if (story->count++ < MOST_SHOWN)
        kiln_text_format(&story->text, "%s%s%s %s", story->count > 1 ? ", " : "",
                         item->kind == EARLY_DEFINE || item->kind == LATE_DEFINE ? "define " : "",
                         item->name, what);
}

static void say_news(explanation *story, const inventory *old, const inventory *new,
                     ingredient_kind kind)
{
    for (size_t i = 0; i < new->list.count; i++) {
        const ingredient *item = &new->list.items[i];
        if (item->kind != kind)
            continue;
        const ingredient *earlier = kiln_map_get(&old->by_identity, item->identity);
        if (!earlier || !kiln_hash_equal(earlier->hash, item->hash))
            say(story, item, earlier ? "changed" : "is new");
    }
}

const char *kiln_key_explain(kiln_arena *arena, kiln_bytes before, kiln_bytes now)
{
    const inventory old = take_inventory(arena, before);
    const inventory new = take_inventory(arena, now);
    explanation story = {.text = {.arena = arena}};
    /* Settings first: another device brings other defines, which must not crowd it out. */
    static const ingredient_kind order[] = {SETTING, SOURCE_FILE, EARLY_DEFINE, LATE_DEFINE};
    for (size_t i = 0; i < KILN_COUNT(order); i++)
        say_news(&story, &old, &new, order[i]);
    for (size_t i = 0; i < old.list.count; i++)
        if (!kiln_map_get(&new.by_identity, old.list.items[i].identity))
            say(&story, &old.list.items[i], "is gone");
    /* The graph changes with most edits, so it is named only if nothing else changed. */
    if (!story.count)
        say_news(&story, &old, &new, INCLUDE_GRAPH);
    if (story.count > MOST_SHOWN)
        kiln_text_format(&story.text, ", and %zu more", story.count - MOST_SHOWN);
    return story.count ? kiln_text_bytes(&story.text).data : NULL;
}
