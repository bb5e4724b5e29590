/* `clkiln cache`. */
#include "commands.h"
#include "escape.h"
#include "results.h"
#include "session.h"

#include <clkiln/cache.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

enum { ACTION_LIST = -1 };

static const word action_words[] = {{"list", ACTION_LIST},           {"stats", CLKILN_CACHE_STATS},
                                    {"verify", CLKILN_CACHE_VERIFY}, {"trim", CLKILN_CACHE_TRIM},
                                    {"clear", CLKILN_CACHE_CLEAR},   {0}};

static const char *size_text(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < KILN_COUNT(units); unit++)
        size /= 1024;
    return format_text("%.*f %s", unit > 0, size, units[unit]);
}

static void print_stats(const clkiln_cache_stats *stats, clkiln_cache_action action)
{
    printf("directory  %s\n", escaped(stats->directory, ESCAPE_LINE));
    printf("programs   %" PRIu64 "\n", stats->programs);
    printf("size       %s of %s\n", size_text(stats->bytes), size_text(stats->size_cap));
    if (action == CLKILN_CACHE_VERIFY)
        printf("damaged    %" PRIu64 "\n", stats->damaged);
    if (action != CLKILN_CACHE_STATS)
        printf("removed    %" PRIu64 " program%s, %s\n", stats->removed_programs,
               plural(stats->removed_programs), size_text(stats->removed_bytes));
}

static json_t *describe_stats(const clkiln_cache_stats *stats)
{
    return json_pack("{sb so sI sI sI sI sI sI}", "ok", !stats->damaged, "directory",
                     json_text(stats->directory), "programs", (json_int_t)stats->programs, "bytes",
                     (json_int_t)stats->bytes, "size_cap", (json_int_t)stats->size_cap,
                     "removed_programs", (json_int_t)stats->removed_programs, "removed_bytes",
                     (json_int_t)stats->removed_bytes, "damaged", (json_int_t)stats->damaged);
}

static bool read_action(const arguments *args, int *action, clkiln_error *error)
{
    if (args->operands.count != 1)
        return refuse(error, "`clkiln cache` needs one action: list, stats, verify, trim or clear");
    return read_word(action_words, args->operands.items[0], "cache", action, error);
}

static void describe_entry(void *list, const clkiln_cache_entry *entry)
{
    json_array_append_new(
        list, json_pack("{ss so so so sI sI sb sb}", "key", entry->key, "name",
                        json_text(entry->name), "device", json_text(entry->device), "kernels",
                        describe_kernels(entry->kernels, entry->kernel_count), "bytes",
                        (json_int_t)entry->bytes, "last_used", (json_int_t)entry->last_used,
                        "warmed", entry->is_warmed, "damaged", entry->is_damaged));
}

static const char *time_text(int64_t seconds)
{
    char text[32];
    const struct tm *local = localtime(&(time_t){(time_t)seconds});
    return local && strftime(text, sizeof text, "%Y-%m-%d %H:%M", local) ? format_text("%s", text)
                                                                         : "?";
}

static const char *kernels_text(const clkiln_cache_entry *entry)
{
    enum { MOST_SHOWN = 3 };
    kiln_text text = new_text();
    for (size_t i = 0; i < KILN_MIN(entry->kernel_count, MOST_SHOWN); i++)
        kiln_text_format(&text, "%s%s", i ? ", " : ": ", entry->kernels[i].name);
    if (entry->kernel_count > MOST_SHOWN)
        kiln_text_format(&text, " and %zu more", entry->kernel_count - MOST_SHOWN);
    return finish_text(&text);
}

/* The entries are under a heading for their device, which is repeated when the device changes. */
static void print_entry(void *last_device, const clkiln_cache_entry *entry)
{
    const char **shown = last_device;
    const char *device = *entry->device ? escaped(entry->device, ESCAPE_LINE) : "unknown device";
    if (!*shown || strcmp(*shown, device) != 0)
        printf("%s\n", device);
    *shown = device;
    const char *state = entry->is_damaged ? "damaged" : entry->is_warmed ? "warmed" : "stored";
    const char *name = *entry->name ? entry->name : entry->key;
    printf("  %-16s  %10s  %-7s  %s\n", time_text(entry->last_used), size_text(entry->bytes), state,
           escaped(format_text("%s%s", name, kernels_text(entry)), ESCAPE_LINE));
}

static exit_status list_entries(clkiln *kiln, const arguments *args)
{
    clkiln_error error = {0};
    json_t *list = json_array();
    const char *last_device = NULL;
    const bool is_json = args->format == FORMAT_JSON;
    const clkiln_status status = is_json
                                     ? clkiln_cache_list(kiln, describe_entry, list, &error)
                                     : clkiln_cache_list(kiln, print_entry, &last_device, &error);
    if (status == CLKILN_OK && is_json)
        print_json(json_pack("{sb sO}", "ok", true, "programs", list));
    else if (status == CLKILN_OK && !last_device)
        puts("The cache has no programs.");
    json_decref(list);
    return status == CLKILN_OK ? EXIT_DONE : report_failure(args, &error);
}

static exit_status maintain(clkiln *kiln, clkiln_cache_action action, const arguments *args)
{
    clkiln_error error = {0};
    clkiln_cache_stats stats = {.size = sizeof stats};
    if (clkiln_cache_maintain(kiln, action, &stats, &error) != CLKILN_OK)
        return report_failure(args, &error);
    if (args->format == FORMAT_JSON)
        print_json(describe_stats(&stats));
    else
        print_stats(&stats, action);
    return stats.damaged ? EXIT_FAILED : EXIT_DONE;
}

exit_status run_cache(const arguments *args)
{
    clkiln_error error = {0};
    int action = CLKILN_CACHE_STATS;
    clkiln *kiln =
        read_action(args, &action, &error) ? open_handle(args, &args->settings, &error) : NULL;
    if (!kiln)
        return report_failure(args, &error);
    const exit_status status = action == ACTION_LIST
                                   ? list_entries(kiln, args)
                                   : maintain(kiln, (clkiln_cache_action)action, args);
    clkiln_close(kiln);
    return status;
}
