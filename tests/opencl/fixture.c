#include "opencl/fixture.h"

enum { CAPACITY = 512 };

static struct {
    bool is_fake;
    size_t live_before;
    test_device device;
    clkiln *handles[CAPACITY];
    cl_program programs[CAPACITY];
    clkiln_report *reports[CAPACITY];
    size_t handle_count, program_count, report_count;
} held;

int fake_setup(void **state)
{
    int status = scratch_setup(state);
    held.is_fake = true;
    held.live_before = live_fake_objects();
    set_variable("FAKE_ICD_CPP", "1");
    use_model("amd");
    start_journal();
    return status;
}

int real_setup(void **state)
{
    int status = scratch_setup(state);
    use_device(open_real_device());
    return status;
}

void release_all(void)
{
    while (held.handle_count)
        clkiln_close(held.handles[--held.handle_count]);
    while (held.program_count)
        clReleaseProgram(held.programs[--held.program_count]);
    while (held.report_count)
        clkiln_report_free(held.reports[--held.report_count]);
    use_device((test_device){0});
}

int fixture_teardown(void **state)
{
    release_all();
    const char *left = list_tree(scratch_path("../tmp"));
    size_t leaked = held.is_fake ? live_fake_objects() - held.live_before : 0;
    bool clean = !*left && !leaked;
    if (!clean)
        fprintf(stderr, "%zu driver objects were left, and these files:\n%s", leaked, left);
    return scratch_teardown(state) == 0 && clean ? 0 : -1;
}

void use_device(test_device device)
{
    if (held.device.id)
        close_device(held.device);
    held.device = device;
}

void use_second_of(const cl_device_id both[2])
{
    cl_context context = clCreateContext(NULL, 2, both, NULL, NULL, NULL);
    assert_non_null(context);
    use_device((test_device){both[1], context, clCreateCommandQueue(context, both[1], 0, NULL)});
}

void use_model(const char *model)
{
    use_device(open_fake_device(model));
}

test_device current_device(void)
{
    return held.device;
}

clkiln_target current_target(void)
{
    return clkiln_opencl_target(held.device.context, held.device.id);
}

clkiln *open_kiln(const clkiln_options *options)
{
    assert_true(held.handle_count < CAPACITY);
    clkiln_error error = {0};
    clkiln *kiln = clkiln_open(options, &error);
    assert_string_equal(error.message, "");
    assert_non_null(kiln);
    return held.handles[held.handle_count++] = kiln;
}

const char *first_complaint(const clkiln_options *options)
{
    clkiln_error error = {0};
    clkiln *kiln = clkiln_open(options, &error);
    if (kiln)
        error = TRY(kiln, .source = ANY_KERNEL).report->error;
    clkiln_close(kiln);
    assert_int_not_equal(error.status, CLKILN_OK);
    return format("%s", error.message);
}

void discard_staged_files(void)
{
    remove_tree(temporary_folder());
    make_directory(temporary_folder());
}

const clkiln_report *keep_report(clkiln_report *report)
{
    assert_non_null(report);
    assert_true(held.report_count < CAPACITY);
    return held.reports[held.report_count++] = report;
}

outcome try_build(clkiln *kiln, const clkiln_request *request)
{
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(kiln, held.device.context, held.device.id, request, &report);
    outcome built = {program, keep_report(report)};
    if (program)
        held.programs[held.program_count++] = program;
    assert_int_equal(program != NULL, report->error.status == CLKILN_OK);
    return built;
}

static void fail_with(outcome built, const char *file, int line)
{
    const clkiln_error *error = &built.report->error;
    fprintf(stderr, "%s: %s\n%s\n", clkiln_status_name(error->status), error->message,
            built.report->log);
    _fail(file, line);
}

outcome check_built(outcome built, const char *file, int line)
{
    if (!built.program)
        fail_with(built, file, line);
    return built;
}

void check_refused(outcome built, clkiln_status status, const char *part, const char *file,
                   int line)
{
    if (built.report->error.status != status)
        fail_with(built, file, line);
    check_contains(format("%s\n%s", built.report->error.message, built.report->log), part, true,
                   file, line);
}

int value_of(outcome built)
{
    return run_kernel(held.device, built.program, "k");
}

const char *expression_of(outcome built)
{
    const char *text = compiled_text(built.program);
    assert_contains(text, "*out = ");
    const char *start = strstr(text, "*out = ") + strlen("*out = ");
    return format("%.*s", (int)strcspn(start, ";"), start);
}

const char *define_of(outcome built, const char *name)
{
    for (size_t i = 0; i < built.report->define_count; i++)
        if (strcmp(built.report->defines[i].name, name) == 0)
            return built.report->defines[i].value;
    return "undefined";
}

static const char *lines(const char *const *items, size_t count)
{
    const char *all = "";
    for (size_t i = 0; i < count; i++)
        all = format("%s%s\n", all, items[i]);
    return all;
}

const char *notes_of(outcome built)
{
    return lines(built.report->notes, built.report->note_count);
}

const char *overrides_of(outcome built)
{
    return lines(built.report->overrides, built.report->override_count);
}

const char *file_names_of(outcome built)
{
    const char *all = "";
    for (size_t i = 0; i < built.report->file_count; i++)
        all = format("%s%s\n", all, built.report->files[i].file.name);
    return all;
}

const char *places_of(outcome built)
{
    static const char *const severities[] = {"error", "warning", "note"};
    const char *all = "";
    const char *folder = format("%s/", scratch_path(""));
    for (size_t i = 0; i < built.report->diagnostic_count; i++) {
        const clkiln_diagnostic *found = &built.report->diagnostics[i];
        size_t skip = strncmp(found->file, folder, strlen(folder)) == 0 ? strlen(folder) : 0;
        all = format("%s%s:%d: %s\n", all, found->file + skip, found->line,
                     severities[found->severity]);
    }
    return all;
}

size_t preferred_multiple_of(outcome built)
{
    cl_kernel kernel = clCreateKernel(built.program, "k", NULL);
    size_t multiple = 0;
    clGetKernelWorkGroupInfo(kernel, current_device().id,
                             CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple,
                             &multiple, NULL);
    clReleaseKernel(kernel);
    return multiple;
}

const char *key_of(const clkiln_request *request)
{
    const clkiln_target target = current_target();
    clkiln_report *report = NULL;
    assert_int_equal(clkiln_inspect(PLAIN, &target, request, &report), CLKILN_OK);
    return keep_report(report)->key;
}
