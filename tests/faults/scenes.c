#include "faults/scenes.h"

#include <clkiln/run.h>

void write_kernels(void)
{
    static const char wide[] = "\xff\xfew\0;\0\r\0\n\0";
    write_file("k/k.cl", "#include \"a.h\"\n#define Q(x) #x\n#define NAME(x) Q(x.h)\n"
                         "#include NAME(PART)\n#include \"table.h\"\n"
                         "kernel void step(global int *out) { *out = CLKILN_WARP_SIZE; }\n");
    write_file("k/a.h", "#pragma once\n#include \"inc/../wide.h\"\n#pragma fake warning careful\n");
    write_file("k/inc/one.h", "int one;\n");
    write_bytes("k/wide.h", wide, sizeof wide - 1);
    write_file("k/bad.cl", "#include \"inc/one.h\"\n#pragma fake error broken\n");
    write_file("k/part.cl", "#include \"inc/one.h\"\n#pragma fake warning apart\n");
    write_file("k/plain.cl", "kernel void plain(global int *out) { *out = 1; }\n");
}

/* On NVIDIA each compile has a new one. The key itself is seen as it is. */
static void mask_token(char *text, const char *lead)
{
    enum { DIGITS = 32 };
    for (char *at = text; (at = strstr(at, lead));) {
        at += strlen(lead);
        if (strspn(at, "0123456789abcdef") == DIGITS)
            memset(at, 'x', DIGITS);
    }
}

static void see(outcome *result, const char *text)
{
    const size_t used = strlen(result->seen);
    snprintf(result->seen + used, sizeof result->seen - used, "%s\n", text);
    mask_token(result->seen + used, "clkiln_key_");
    mask_token(result->seen + used, "/clkiln-");
}

static bool succeeds(outcome *result, bool is_ok, const clkiln_error *error)
{
    if (is_ok)
        return true;
    result->has_vague_error |= error->status == CLKILN_OK || !*error->message;
    if (!result->errors++)
        snprintf(result->first_error, sizeof result->first_error, "%s", error->message);
    return false;
}

static const clkiln_error no_memory = {.status = CLKILN_ERROR_MEMORY, .message = "no report"};

static void see_report(outcome *result, const clkiln_report *report)
{
    see(result, report->key);
    see(result, report->log);
    see(result, report->source);
    for (size_t i = 0; i < report->kernel_count; i++)
        see(result, report->kernels[i].name);
    for (size_t i = 0; i < report->diagnostic_count; i++)
        see(result, report->diagnostics[i].source_line);
    for (size_t i = 0; i < report->file_count; i++)
        see(result, report->files[i].file.name);
}

/* Each compile has its own. They stand in quotes. */
static void drop_staging_directories(char *text)
{
    for (char *at = text; (at = strstr(at, "/clkiln-stage-"));) {
        const char *rest = strchrnul(at + 1, '/');
        while (at > text && at[-1] != '"')
            at--;
        memmove(at, rest, strlen(rest) + 1);
    }
}

static void see_program(outcome *result, cl_program program, const clkiln_report *report)
{
    if (!succeeds(result, program, report ? &report->error : &no_memory) || !report)
        return;
    char text[8192] = "(no text)";
    clGetProgramInfo(program, FAKE_PROGRAM_TEXT, sizeof text, text, NULL);
    drop_staging_directories(text);
    see(result, text);
    see(result, clkiln_status_name(report->error.status));
    see_report(result, report);
    clReleaseProgram(program);
}

static clkiln *open_handle(outcome *result, int jobs)
{
    const clkiln_define half = clkiln_define_double("HALF", 0.5);
    const clkiln_file table = {.name = "table.h", .text = "int table;\n"};
    clkiln_error error = {0};
    clkiln *kiln =
        clkiln_open(CLKILN_OPTIONS(.root = "k", .defines = &half, .define_count = 1,
                                   .options = "-I inc", .preamble = "int before;", .files = &table,
                                   .file_count = 1, .jobs = jobs, .worker = WORKER_EXECUTABLE),
                    &error);
    succeeds(result, kiln, &error);
    return kiln;
}

static clkiln_target target_of(const performance *now)
{
    return clkiln_opencl_target(now->device.context, now->device.id);
}

/* Opening and describing have a scene of their own. */
static clkiln *prepare_with(performance *now, int jobs)
{
    clkiln *kiln = open_handle(&now->result, jobs);
    clkiln_device_facts(kiln, target_of(now), NULL);
    now->start_faults();
    return kiln;
}

static clkiln *prepare(performance *now)
{
    return prepare_with(now, 2);
}

static const clkiln_request rich = {.size = sizeof rich,
                                    .file = "k.cl",
                                    .options = "-DPART=one -cl-mad-enable",
                                    .flags = CLKILN_SHOW_SOURCE};
static const clkiln_request plain = {.size = sizeof plain, .file = "plain.cl"};
static const char *const parts[] = {"part.cl"};
static const clkiln_request linked = {.size = sizeof linked,
                                      .file = "plain.cl",
                                      .options = "-cl-denorms-are-zero",
                                      .link = parts,
                                      .link_count = COUNT(parts)};

static void build(performance *now, clkiln *kiln, const clkiln_request *request)
{
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(kiln, now->device.context, now->device.id, request, &report);
    see_program(&now->result, program, report);
    clkiln_report_free(report);
}

void build_everything(performance *now)
{
    clkiln *kiln = open_handle(&now->result, CLKILN_NO_WORKERS);
    build(now, kiln, &rich);
    build(now, kiln, &plain);
    build(now, kiln, &linked);
    clkiln_close(kiln);
}

static void open_and_describe(performance *now)
{
    now->start_faults();
    clkiln_error error = {0};
    clkiln *kiln = open_handle(&now->result, 2);
    const clkiln_facts *facts = clkiln_device_facts(kiln, target_of(now), &error);
    if (succeeds(&now->result, facts, &error)) {
        char numbers[64];
        snprintf(numbers, sizeof numbers, "%d %d %d %d %d", facts->vendor, facts->type,
                 facts->c_version, facts->compute_capability, facts->warp_size);
        see(&now->result, numbers);
        see(&now->result, facts->extensions);
        build(now, kiln, &plain);
    }
    clkiln_close(kiln);
}

static void build_once(performance *now)
{
    clkiln *kiln = prepare(now);
    build(now, kiln, &rich);
    clkiln_close(kiln);
}

static void link_alone(performance *now)
{
    clkiln *kiln = prepare_with(now, CLKILN_NO_WORKERS);
    build(now, kiln, &linked);
    clkiln_close(kiln);
}

static void link_in_parallel(performance *now)
{
    clkiln *kiln = prepare(now);
    build(now, kiln, &linked);
    clkiln_close(kiln);
}

static void build_bad_source(performance *now)
{
    clkiln *kiln = prepare(now);
    clkiln_report *report = NULL;
    if (clkiln_build(kiln, now->device.context, now->device.id, CLKILN_REQUEST(.file = "bad.cl"),
                     &report))
        see(&now->result, "a program");
    else if (succeeds(&now->result,
                      report && report->diagnostic_count &&
                          report->error.status == CLKILN_ERROR_COMPILE,
                      report ? &report->error : &no_memory))
        see_report(&now->result, report);
    clkiln_report_free(report);
    clkiln_close(kiln);
}

/* Its key is new each time, and its text holds the key. */
static void build_unpinned(performance *now)
{
    clkiln *kiln = prepare(now);
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(
        kiln, now->device.context, now->device.id,
        CLKILN_REQUEST(.file = "plain.cl", .options = "-DASKS=__has_include(<a.h>)"), &report);
    if (succeeds(&now->result, program, report ? &report->error : &no_memory) && report) {
        see(&now->result, report->reason);
        see(&now->result, report->kernel_count ? report->kernels[0].name : "no kernel");
        clReleaseProgram(program);
    }
    clkiln_report_free(report);
    clkiln_close(kiln);
}

static void warm(performance *now)
{
    clkiln *kiln = prepare(now);
    clkiln_report *report = NULL;
    const clkiln_status status = clkiln_warm(kiln, target_of(now), &plain, &report);
    clkiln_cache_stats stats = {.size = sizeof stats};
    clkiln_error error = {0};
    if (succeeds(&now->result, status == CLKILN_OK, report ? &report->error : &no_memory) &&
        succeeds(&now->result, !clkiln_cache_maintain(kiln, CLKILN_CACHE_STATS, &stats, &error),
                 &error))
        see(&now->result, stats.programs == 1 ? "warm" : "not warm");
    clkiln_report_free(report);
    clkiln_close(kiln);
}

static void build_batch(performance *now)
{
    clkiln *kiln = prepare(now);
    clkiln_error error = {0};
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, &error);
    if (succeeds(&now->result, batch, &error)) {
        const size_t indices[] = {clkiln_batch_add(batch, target_of(now), &plain),
                                  clkiln_batch_add(batch, target_of(now), &plain)};
        for (size_t i = 0; i < COUNT(indices); i++)
            see_program(&now->result, clkiln_batch_take_program(batch, indices[i]),
                        clkiln_batch_wait(batch, indices[i]));
    }
    clkiln_batch_close(batch);
    clkiln_close(kiln);
}

static void maintain(performance *now)
{
    clkiln *kiln = prepare(now);
    for (int action = CLKILN_CACHE_STATS; action <= CLKILN_CACHE_CLEAR; action++) {
        clkiln_cache_stats stats = {.size = sizeof stats};
        clkiln_error error = {0};
        char numbers[64];
        const clkiln_status status = clkiln_cache_maintain(kiln, action, &stats, &error);
        snprintf(numbers, sizeof numbers, "%d %d %d", (int)stats.programs,
                 (int)stats.removed_programs, (int)stats.damaged);
        if (succeeds(&now->result, status == CLKILN_OK, &error))
            see(&now->result, numbers);
    }
    clkiln_close(kiln);
}

static void select_device(performance *now)
{
    clkiln *kiln = prepare(now);
    clkiln_error error = {0};
    cl_device_id device = clkiln_select_device(kiln, "H100", &error);
    if (succeeds(&now->result, device, &error))
        see(&now->result, device == now->device.id ? "that device" : "another device");
    clkiln_close(kiln);
}

static void use_queue(outcome *result, clkiln_queue *queue)
{
    clkiln_error error = {0};
    clkiln_report *report = NULL;
    clkiln_program *program = clkiln_program_build(queue, &plain, &report);
    const bool is_built = succeeds(result, program, report ? &report->error : &no_memory);
    clkiln_report_free(report);
    char word[] = "copied";
    clkiln_function *function = is_built ? clkiln_program_function(program, "plain", &error) : NULL;
    clkiln_buffer *buffer = function ? clkiln_buffer_new(queue, sizeof word, word, &error) : NULL;
    clkiln_buffer *pinned = buffer ? clkiln_buffer_new_pinned(queue, sizeof word, &error) : NULL;
    const bool is_done =
        pinned &&
        !clkiln_launch_points(function, 100, CLKILN_ARGS(clkiln_arg_buffer(buffer)), &error) &&
        !clkiln_buffer_copy(pinned, 0, buffer, 0, sizeof word, &error) &&
        !clkiln_queue_wait(queue, &error);
    if (is_built && succeeds(result, is_done, &error))
        see(result, clkiln_buffer_host(pinned));
}

static void run_kernel_on_queue(performance *now)
{
    clkiln *kiln = prepare(now);
    clkiln_error error = {0};
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error);
    if (succeeds(&now->result, queue, &error))
        use_queue(&now->result, queue);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
}

const scene scenes[] = {
    {"open", "nvidia", .play = open_and_describe},
    {"cold build", "amd", .play = build_once},
    {"hit", "amd", .play = build_once, .needs_filled_cache = true},
    {"failing build", "nvidia", .play = build_bad_source},
    {"unpinned build", "amd", .play = build_unpinned},
    {"warm", "pocl", .play = warm},
    {"batch", "amd", .play = build_batch, .uses_workers = true},
    {"batch on PoCL", "pocl", .play = build_batch, .uses_workers = true},
    {"link", "pocl", .play = link_alone},
    {"link in parallel", "amd", .play = link_in_parallel, .uses_workers = true},
    {"cache maintenance", "amd", .play = maintain, .needs_filled_cache = true},
    {"device selection", "nvidia", .play = select_device},
    {"queue", "amd", .play = run_kernel_on_queue, .needs_filled_cache = true},
};
const size_t scene_count = COUNT(scenes);
