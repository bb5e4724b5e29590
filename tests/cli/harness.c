#include "harness.h"

test_process run_in(const char *folder, const char *const *argv)
{
    const char *before = working_directory();
    enter_directory(folder);
    const test_process started = start_program(argv);
    enter_directory(before);
    return finish_program(started);
}

test_process check_status(int status, test_process run, const char *file, int line)
{
    if (run.status != status) {
        fprintf(stderr, "exit status %d, not %d\n%s%s", run.status, status, run.out, run.err);
        _fail(file, line);
    }
    return run;
}

void require_program(const char *name)
{
    if (RUN_TOOL(name, "--version").status == KILN_STATUS_NOT_FOUND) {
        print_message("%s is not installed\n", name);
        skip();
    }
}

bool lacks_nvrtc(test_process run)
{
    return strstr(run.err, "cannot find CUDA's compiler library") != NULL;
}

bool allows_any_name(void)
{
    const char *path = format("%s/\n\"\xff", process_directory());
    return kiln_write_file(path, (kiln_bytes){"", 0}) && kiln_remove_path(path);
}

const char *program_named(const char *name, const char *source)
{
    const bool is_file = allows_any_name();
    write_file(is_file ? name : "named.cl", source);
    if (is_file)
        return name;
    const char *escaped = "";
    for (const char *at = name; *at; at++)
        escaped = format("%s\\u%04x", escaped, (unsigned char)*at);
    write_file("named.json", format("{\"programs\": [{\"file\": \"named.cl\","
                                    "\"encoding\": \"latin1\", \"name\": \"%s\"}]}",
                                    escaped));
    return "--manifest=named.json";
}

json_t *json_output(test_process run)
{
    static json_t *last;
    json_decref(last);
    json_error_t problem;
    last = json_loads(run.out, JSON_REJECT_DUPLICATES, &problem);
    if (!json_is_object(last))
        fail_msg("not one JSON object (%s):\n%s", problem.text, run.out);
    return last;
}

json_t *json_file(const char *path)
{
    return json_output((test_process){.out = read_file(path, NULL)});
}

json_t *at(json_t *json, const char *path)
{
    for (char *rest = copy_text(path); rest;) {
        const char *step = cut_at(&rest, '/');
        json = json_is_array(json) ? json_array_get(json, strtoul(step, NULL, 10))
                                   : json_object_get(json, step);
    }
    return json;
}

const char *text_at(json_t *json, const char *path)
{
    const json_t *value = at(json, path);
    if (json_is_string(value))
        return format("%s", json_string_value(value));
    return value ? keep(json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT)) : "absent";
}

const char *of_each_program(json_t *run, const char *path)
{
    const char *all = "";
    for (size_t i = 0; i < json_array_size(at(run, "programs")); i++)
        all =
            format("%s%s%s", all, i ? " | " : "", text_at(run, format("programs/%zu/%s", i, path)));
    return all;
}

void check_refused(const char *cause, test_process run, const char *file, int line)
{
    json_t *json = json_output(run);
    assert_at(json, "ok", "false");
    check_contains(text_at(json, "error"), cause, true, file, line);
    check_contains(run.err, cause, true, file, line);
}
