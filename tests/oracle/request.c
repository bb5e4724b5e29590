#include "oracle/request.h"

typedef struct settings {
    clkiln_define defines[MOST_DEFINES];
    size_t define_count;
    const char *include_dirs[MOST_INCLUDE_DIRS];
    size_t include_dir_count;
    const char *options; /* the same, as an option string */
} settings;

static const settings *settings_in(const scene *now, layer where)
{
    settings *made = keep(calloc(1, sizeof *made));
    made->options = "";
    for (const define *each = now->defines; each < now->defines + MOST_DEFINES; each++) {
        if (each->layer != where)
            continue;
        made->defines[made->define_count++] = each->typed;
        made->options = format("%s %s", made->options, each->option);
    }
    for (size_t i = 0; i < now->include_dir_count; i++) {
        const include_dir *each = &now->include_dirs[i];
        if (each->layer != where)
            continue;
        made->include_dirs[made->include_dir_count++] = each->path;
        made->options = format("%s -I%s%s", made->options, i % 2 ? " " : "", each->path);
    }
    return made;
}

const char *cache_path(const char *cache)
{
    return scratch_path(format("caches/%s", cache));
}

static void ignore_log(void *user, clkiln_log_level level, const char *text)
{
    (void)user, (void)level, (void)text;
}

clkiln *open_handle_for(const compiler *with, const scene *now, const char *cache)
{
    const settings *own = settings_in(now, IN_HANDLE);
    setenv("CLKILN_BUILD_OPTIONS", settings_in(now, IN_ENVIRONMENT)->options, 1);
    if (with->prepare)
        with->prepare();
    clkiln_error error;
    clkiln *kiln =
        clkiln_open(CLKILN_OPTIONS(.defines = own->defines, .define_count = own->define_count,
                                   .include_dirs = own->include_dirs,
                                   .include_dir_count = own->include_dir_count,
                                   .cache_dir = cache_path(cache), .jobs = 1, .log = ignore_log),
                    &error);
    if (!kiln)
        fail_msg("%s", error.message);
    return kiln;
}

clkiln_request request_for(const scene *now)
{
    static const char *const parts[] = {PART_NAME};
    const settings *own = settings_in(now, IN_REQUEST);
    return *CLKILN_REQUEST(.file = now->file,
                           .source = now->file ? NULL : now->projects[now->project].main,
                           .root = now->root, .defines = own->defines,
                           .define_count = own->define_count, .include_dirs = own->include_dirs,
                           .include_dir_count = own->include_dir_count,
                           .options = settings_in(now, IN_OPTIONS)->options, .link = parts,
                           .link_count = now->projects[now->project].part != NULL);
}

void print_request(FILE *out, const scene *now)
{
    static const char *const names[LAYERS] = {"typed in the handle", "typed in the request",
                                              ".options", "CLKILN_BUILD_OPTIONS"};
    fprintf(out, "working directory: %s\n.root: %s\n.file: %s\n", now->directory,
            now->root ? now->root : "none",
            now->file ? now->file : "none; .source is the root's " MAIN_NAME);
    for (size_t where = 0; where < LAYERS; where++)
        fprintf(out, "%s:%s\n", names[where], settings_in(now, (layer)where)->options);
}
