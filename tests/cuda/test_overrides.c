/* A project's headers in place of the toolkit's, against bare NVRTC with the same -I. */
#include "cuda/cuda_support.h"

#include "compiler/nvrtc/nvrtc.h"

#include <unistd.h>

/* In the toolkit, the first includes the second. Both are small. */
#define TOP "cuda/std/detail/__config"
#define INNER "cuda/std/detail/libcxx/include/__config"
#define OUTER "#include <" TOP ">\n"
#define NEXT "#include_next <" INNER ">\n"

/* Each file of a project warns with its own number, so a log tells which were read. */
typedef struct layout {
    const char *source;
    const char *dirs[3]; /* "$" is the toolkit's */
    struct {
        const char *name;
        const char *text;
    } files[3];
    const char *read;
} layout;

static const layout layouts[] = {
    {OUTER, {"a"}, {{"a/" INNER, NEXT}}, "0"},
    {OUTER, {"a"}, {{"a/" INNER, ""}}, "0"},
    {OUTER, {"b", "a"}, {{"a/" INNER, NEXT}, {"b/" INNER, NEXT}}, "10"},
    {OUTER, {"a", "b"}, {{"a/" INNER, ""}, {"b/" INNER, ""}}, "0"},
    {OUTER, {"$", "a"}, {{"a/" INNER, NEXT}, {"a/" TOP, ""}}, ""},
    {OUTER, {"a", "$"}, {{"a/" INNER, NEXT}}, "0"},
    {OUTER, {"a"}, {{"a/" TOP, "#include_next <" TOP ">\n"}, {"a/" INNER, NEXT}}, "01"},
    {OUTER "#include <" INNER ">\n", {"a"}, {{"a/" INNER, "#pragma once\n" NEXT}}, "0"},
    {OUTER,
     {"a"},
     {{"a/" INNER, "#if __has_include_next(<" INNER ">)\n#include \"own.h\"\n#endif\n"},
      {"a/cuda/std/detail/libcxx/include/own.h", "#include <other.h>\n"},
      {"a/other.h", ""}},
     "012"},
    /* libcu++ includes this one if __has_include finds it. */
    {"#include <cuda/std/version>\n", {"a"}, {{"a/version", ""}}, "0"},
    /* A quoted name means the toolkit's neighbour first. */
    {"#include <vector_types.h>\n#include <vector_functions.h>\n",
     {"a"},
     {{"a/builtin_types.h", ""}},
     ""},
    {"#define H \"builtin_types.h\"\n#include H\n#include <vector_functions.h>\n",
     {"a"},
     {{"a/builtin_types.h", ""}},
     "0"},
    {"#define H <cuda/std/cassert>\n#include H\n", {"a"}, {{"a/" INNER, NEXT}}, "0"}};

#define MARK "#warning directive: file "

static const char *marked(size_t number, const char *text)
{
    return format("#warning file %zu\n%s", number, text);
}

static const char *files_read(const char *log)
{
    const char *numbers = "";
    for (; (log = strstr(log, MARK)); log++)
        numbers = format("%s%c", numbers, log[strlen(MARK)]);
    return numbers;
}

static const char *toolkit_dir_of(const char *name)
{
    const kiln_strings *dirs = &bare_nvrtc()->toolkit->include_dirs;
    for (size_t i = 0; i < dirs->count; i++)
        if (file_exists(format("%s/%s", dirs->items[i], name)))
            return dirs->items[i];
    fail_msg("the toolkit lacks %s", name);
    return NULL;
}

static const char *option_for(const char *dir)
{
    return format("-I%s", *dir == '$' ? toolkit_dir_of(INNER) : dir);
}

static const char *log_of_bare_nvrtc(const layout *given)
{
    const kiln_nvrtc *nvrtc = bare_nvrtc();
    const char *options[8] = {"-default-device", "--std=c++17"};
    int count = 2;
    for (const char *const *dir = given->dirs; *dir; dir++)
        options[count++] = option_for(*dir);
    for (size_t i = 0; i < nvrtc->toolkit->include_dirs.count; i++)
        options[count++] = option_for(nvrtc->toolkit->include_dirs.items[i]);
    kiln_nvrtc_program program;
    assert_int_equal(nvrtc->nvrtcCreateProgram(&program, given->source, "k.cu", 0, NULL, NULL), 0);
    const int result = nvrtc->nvrtcCompileProgram(program, count, options);
    size_t size = 0;
    nvrtc->nvrtcGetProgramLogSize(program, &size);
    char *log = keep(calloc(1, size + 1));
    nvrtc->nvrtcGetProgramLog(program, log);
    nvrtc->nvrtcDestroyProgram(&program);
    if (result != 0)
        fail_msg("%s", log);
    return log;
}

static const clkiln_report *assert_reads(const clkiln_request *request, const char *numbers)
{
    const clkiln_report *report = succeeded(warm_for("sm_80", request));
    assert_string_equal(files_read(report->log), numbers);
    return report;
}

static void check_layout(const layout *given)
{
    clkiln_file table[COUNT(given->files)];
    size_t count = 0;
    for (; count < COUNT(table) && given->files[count].name; count++) {
        table[count] = (clkiln_file){.name = given->files[count].name,
                                     .text = marked(count, given->files[count].text)};
        write_file(table[count].name, table[count].text);
    }
    const char *options = "";
    for (const char *const *dir = given->dirs; *dir; dir++)
        options = format("%s '%s'", options, option_for(*dir));
    assert_string_equal(files_read(log_of_bare_nvrtc(given)), given->read);
    clkiln_request request = *CLKILN_REQUEST(.source = given->source, .options = options);
    assert_reads(&request, given->read);

    /* The same files in memory are the same program. */
    remove_tree("a");
    remove_tree("b");
    request.files = table;
    request.file_count = count;
    assert_int_equal(assert_reads(&request, given->read)->origin, CLKILN_ORIGIN_CACHE);
}

static void reads_the_files_that_bare_nvrtc_reads(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(layouts); i++)
        check_layout(&layouts[i]);
}

static void sees_a_file_that_is_added_edited_or_removed(void **state)
{
    (void)state;
    const clkiln_request *request = CLKILN_REQUEST(.source = OUTER, .options = "-Ia");
    assert_reads(request, "");
    write_file("a/" INNER, marked(1, NEXT));
    assert_reads(request, "1");
    write_file("a/" INNER, marked(2, NEXT));
    assert_contains(assert_reads(request, "2")->reason, "a/" INNER " changed");
    assert_int_equal(unlink("a/" INNER), 0);
    assert_int_equal(assert_reads(request, "")->origin, CLKILN_ORIGIN_CACHE);
}

static void takes_a_directory_from_anywhere(void **state)
{
    (void)state;
    write_file("a/" INNER, marked(1, NEXT));
    write_file("a/version", "#error a file in the root is not a standard header\n");
    const char *dirs[] = {"a"};
    assert_reads(CLKILN_REQUEST(.source = OUTER, .include_dirs = dirs, .include_dir_count = 1),
                 "1");
    assert_reads(CLKILN_REQUEST(.source = OUTER "#include <cuda/std/version>\n", .root = "a"), "1");

    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.include_dirs = dirs, .include_dir_count = 1), NULL);
    clkiln_report *report;
    clkiln_warm(kiln, clkiln_cuda_arch_target("sm_80"), CLKILN_REQUEST(.source = OUTER), &report);
    assert_string_equal(files_read(report->log), "1");
    clkiln_report_free(report);
    clkiln_close(kiln);

    setenv("CLKILN_BUILD_OPTIONS", "-Ia", 1);
    assert_reads(CLKILN_REQUEST(.source = OUTER "int isolated;", .flags = CLKILN_ISOLATE), "1");
}

static void holds_in_an_uncacheable_build(void **state)
{
    (void)state;
    const clkiln_file files[] = {{.name = "b/" INNER, .text = marked(2, NEXT)}};
    const clkiln_request *request =
        CLKILN_REQUEST(.source = "#define HAS(x) __has_include(x)\n#include <math.h>\n" OUTER,
                       .options = "-Ib -Ia", .files = files, .file_count = 1);
    write_file("a/math.h", marked(0, ""));
    write_file("a/" TOP, marked(1, "#include_next <" TOP ">\n"));
    const clkiln_report *report = warm_for("sm_80", request);
    assert_contains(report->error.message, "it compiles, but cannot be warmed");
    assert_string_equal(files_read(report->log), "012");
}

/* As `clkiln embed` makes it, with no device. */
static void an_embedded_table_holds_what_the_toolkit_includes(void **state)
{
    (void)state;
    write_file("k/k.cu", OUTER);
    write_file("k/a/" INNER, marked(1, "#include <other.h>\n" NEXT));
    write_file("k/a/other.h", marked(2, ""));
    write_file("k/a/unused.h", "");
    write_file("k/cuda/kernel.cuh", "");
    assert_int_equal(symlink(".", "k/a/cuda/std/loop"), 0);
    clkiln_request request = *CLKILN_REQUEST(.file = "k.cu", .root = "k", .options = "-Ia");
    clkiln_report *found;
    clkiln_inspect(open_kiln(), NULL, &request, &found);
    assert_int_equal(succeeded(keep_report(found))->file_count, 3);
    const clkiln_file table[] = {found->files[0].file, found->files[1].file, found->files[2].file};
    remove_tree("k");
    assert_reads(CLKILN_REQUEST(.file = "k.cu", .options = "-Ia", .files = table, .file_count = 3),
                 "12");
}

static void caches_a_project_with_its_own_cccl(void **state)
{
    (void)state;
    const char *cccl = toolkit_dir_of("cuda/std/version");
    make_directory("own");
    assert_int_equal(
        RUN("sh", "-c", "cd \"$0\" && cp -RL cub cuda nv thrust \"$1\"", cccl, scratch_path("own"))
            .status,
        0);
    const char *target = read_file("own/nv/target", NULL);
    write_file("own/nv/target", format("#pragma once\n%s", marked(1, target)));
    const clkiln_request *heavy = CLKILN_REQUEST(
            .source = "#include <cooperative_groups.h>\n#include <cub/block/block_reduce.cuh>\n"
                      "#include <type_traits>\n",
            .options = "-Iown");
    assert_reads(heavy, "1");
    const clkiln_report *again = assert_reads(heavy, "1");
    assert_int_equal(again->origin, CLKILN_ORIGIN_CACHE);
    for (size_t i = 0; i < again->file_count; i++)
        if (strstr(again->files[i].path, "/cuda/std/"))
            assert_contains(again->files[i].path, scratch_path("own"));
}

static const char *key_of(const clkiln_request *request)
{
    const clkiln_target target = clkiln_cuda_arch_target("sm_80");
    clkiln_report *report;
    clkiln_inspect(open_kiln(), &target, request, &report);
    return succeeded(keep_report(report))->key;
}

/* A key needs no compiler. */
static void install_toolkit_to_look_at(const char *header)
{
    write_file("prefix/lib/libnvrtc.so.13", "a library");
    write_file("prefix/include/cuda_runtime_api.h", "");
    write_file("prefix/include/cuda_fp16.h", header);
    setenv("CUDA_HOME", scratch_path("prefix"), 1);
}

static void the_prelude_keeps_the_key_of_the_first_release(void **state)
{
    (void)state;
    install_toolkit_to_look_at(OUTER);
    write_file("k.cu", "#include <clkiln/prelude.h>\n");
    assert_string_equal(key_of(CLKILN_REQUEST(.file = "k.cu")), "f877672a11b1a45d748fb7b2c5e4c378");
}

/* That release stored relocatable code as if it were a program, with its symbols undefined. */
static void an_unlinked_entry_of_the_first_release_is_not_found(void **state)
{
    (void)state;
    install_toolkit_to_look_at(OUTER);
    write_file("k.cu", "");
    assert_string_equal(key_of(CLKILN_REQUEST(.file = "k.cu")), "26884f0bd35e1b08cd678a6275299e4e");
    assert_string_not_equal(key_of(CLKILN_REQUEST(.file = "k.cu", .options = "-rdc=true")),
                            "7ab13f1a81672e0c45b70e8686a0b2f9");
}

static void a_program_that_is_not_affected_has_the_key_of_the_first_release(void **state)
{
    (void)state;
    static const char released[] = "2016b2403e6543f0c95834ad152c91fe";
    install_toolkit_to_look_at(OUTER);
    write_file("k.cu", "#include <cuda_fp16.h>\n#include \"own.h\"\n"
                       "#if __has_include(<stdint.h>)\n#include <stdint.h>\n#endif\n"
                       "#ifndef __CUDACC_RTC__\n#include <cmath>\n#include <vector>\n#endif\n");
    write_file("a/own.h", "");
    const clkiln_request *request = CLKILN_REQUEST(.file = "k.cu", .options = "-Ia");
    assert_string_equal(key_of(request), released);
    write_file("a/cuda/std/tuple", "");
    assert_string_equal(key_of(request), released);
    write_file("a/" TOP, "");
    assert_string_not_equal(key_of(request), released);

    /* That release said no. */
    assert_string_not_equal(
        key_of(CLKILN_REQUEST(.source = "#if __has_include(<cmath>)\n#endif\n")),
        "2bba9e3fd8ee85a5742207106c42706b");
}

/* Reading this header would pass the limit on a source's size. */
static void leaves_the_toolkit_unread_if_nothing_could_replace_its_headers(void **state)
{
    (void)state;
    install_toolkit_to_look_at("");
    assert_int_equal(truncate("prefix/include/cuda_fp16.h", 65 << 20), 0);
    write_file("a/cuda/kernel.cuh", "");
    write_file("a/cuda/more/cuda.h", "");
    write_file("a/memory/pool.h", "");
    const clkiln_request *request =
        CLKILN_REQUEST(.source = "#include <cuda_fp16.h>\n", .options = "-Ia -Iprefix/include");
    key_of(request);
    write_file("a/cuda/atomic", "");
    assert_int_equal(warm_for("sm_80", request)->error.status, CLKILN_ERROR_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(reads_the_files_that_bare_nvrtc_reads),
        CUDA_TEST(sees_a_file_that_is_added_edited_or_removed),
        CUDA_TEST(takes_a_directory_from_anywhere),
        CUDA_TEST(holds_in_an_uncacheable_build),
        CUDA_TEST(an_embedded_table_holds_what_the_toolkit_includes),
        CUDA_TEST(caches_a_project_with_its_own_cccl),
        CUDA_TEST(the_prelude_keeps_the_key_of_the_first_release),
        CUDA_TEST(an_unlinked_entry_of_the_first_release_is_not_found),
        CUDA_TEST(a_program_that_is_not_affected_has_the_key_of_the_first_release),
        CUDA_TEST(leaves_the_toolkit_unread_if_nothing_could_replace_its_headers),
    };
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
