/* `clkiln cache`. */
#include "commands.h"
#include "escape.h"
#include "results.h"
#include "session.h"

#include <clkiln/cache.h>
#include <inttypes.h>

static const word action_words[] = {{"stats", CLKILN_CACHE_STATS},
                                    {"verify", CLKILN_CACHE_VERIFY},
                                    {"trim", CLKILN_CACHE_TRIM},
                                    {"clear", CLKILN_CACHE_CLEAR},
                                    {0}};

static const char *size_text(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < KILN_COUNT(units); unit++)
        size /= 1024;
    return format_text("%.*f %s", unit > 0, size, units[unit]);
}

static void print_stats(const clkiln_cache_stats *stats, int action)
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
        return refuse(error, "`clkiln cache` needs one action: stats, verify, trim or clear");
    return read_word(action_words, args->operands.items[0], "cache", action, error);
}

exit_status run_cache(const arguments *args)
{
    clkiln_error error = {0};
    clkiln_cache_stats stats = {.size = sizeof stats};
    int action = CLKILN_CACHE_STATS;
    clkiln *kiln = read_action(args, &action, &error)
                       ? open_handle(args, args->settings.conventions, &error)
                       : NULL;
    exit_status status = EXIT_DONE;
    if (!kiln ||
        clkiln_cache_maintain(kiln, (clkiln_cache_action)action, &stats, &error) != CLKILN_OK)
        status = report_failure(args, &error);
    else if (args->format == FORMAT_JSON)
        print_json(describe_stats(&stats));
    else
        print_stats(&stats, action);
    clkiln_close(kiln);
    return stats.damaged ? EXIT_FAILED : status;
}
