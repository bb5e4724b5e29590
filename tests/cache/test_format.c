/* Format version 1, pinned. A change that fails here orphans or misreads every warmed cache: undo
 * it, or raise KILN_FORMAT_VERSION and pin the new values. */
#include "cache/fixture.h"

#include "pipeline/handle.h"
#include "task/artifact.h"

static const char golden_key[] = "6a6474518bd71f427154c4b57332dcce";

static const clkiln_request *golden_request(const char *root, const char *options)
{
    write_file(format("%s/main.cl", root),
               "#include \"sub/value.h\"\n"
               "kernel void golden(global int *out) { *out = VALUE * CLKILN_WARP_SIZE; }\n");
    write_file(format("%s/sub/value.h", root), "#define VALUE (A + B)\n");
    return with_flags(CLKILN_REQUEST(.file = "main.cl", .root = root, .options = options), 0);
}

static void the_key_and_the_names_of_the_files_are_pinned(void **state)
{
    (void)state;
    set_variable("CLKILN_CACHE_DIR", "c");
    assert_string_equal(run(golden_request("k", "-DA=1 -DB=2 -cl-mad-enable")).key, golden_key);
    assert_string_equal(list_tree("c"), "c/1dbdb10951e3246c0080629d58d76c1d.clkiln-history\n"
                                        "c/6a6474518bd71f427154c4b57332dcce.clkiln\n"
                                        "c/c098b095cc9654cd8c64b09d8fe50892.clkiln-warp\n"
                                        "c/clkiln-work/\n"
                                        "c/clkiln-work/ledger\n");
}

static void the_key_ignores_what_does_not_change_the_code(void **state)
{
    (void)state;
    set_variable("CLKILN_JOBS", "3");
    set_variable("CLKILN_TIMEOUT", "100");
    set_variable("CLKILN_DUMP_LOG", "1");
    set_variable("POCL_CACHE_DIR", "anywhere");
    set_variable("FAKE_ICD_DEVICES", "amd,amd");
    const test_device second = open_device(find_fake_device("amd", 1));
    clkiln_request request = *golden_request(scratch_path("moved/é k"),
                                             "  -DA=9 -cl-mad-enable -D B=2 -DA=1 -Isub -I/unused");
    request.name = "another name";
    request.flags = CLKILN_ISOLATE | CLKILN_WARM | CLKILN_SHOW_SOURCE;
    write_file("moved/é k/unused.h", "");
    enter_directory("moved");
    assert_string_equal(run_on(second, &request).key, golden_key);
    close_device(second);
}

static const char golden_entry[] =
    "clkilnP\1"
    "\xd3\xce\xbb\xad\xd7\xd2\x48\xa9\x29\xc9\x48\x62\x50\x37\x33\xcf"
    "\3\0\0\0\0\0\0\0log\0"
    "\2\0\0\0\0\0\0\0"
    "\4\0\0\0\0\0\0\0name\0"
    "\6\0\0\0\0\0\0\0symbol\0"
    "\1\0\0\0\0\0\0\0"
    "\4\0\0\0\0\0\0\0fast\0"
    "\6\0\0\0\0\0\0\0binary\0";

static void the_bytes_of_an_entry_are_pinned(void **state)
{
    (void)state;
    const char *key = "000102030405060708090a0b0c0d0e0f";
    kiln_record_id id = {.kind = KILN_RECORD_PROGRAM};
    assert_true(kiln_hash_parse(key, &id.key));
    const kiln_artifact artifact = {.log = kiln_bytes_of("log"),
                                    .kernels = {(const char *[]){"name", "symbol"}, 2, 2},
                                    .is_final = true,
                                    .fast_binary = kiln_bytes_of("fast"),
                                    .binary = kiln_bytes_of("binary")};
    kiln_arena arena = {0};
    kiln_text payload = {.arena = &arena};
    kiln_put_stored_artifact(&payload, &artifact);
    clkiln *kiln = open_kiln(NULL);
    assert_true(kiln_cache_store(&kiln->cache, id, kiln_text_bytes(&payload), NULL));
    clkiln_close(kiln);
    kiln_arena_free(&arena);
    size_t size = 0;
    const char *bytes = read_file(entry_path(key), &size);
    assert_int_equal(size, sizeof golden_entry - 1);
    assert_memory_equal(bytes, golden_entry, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_key_and_the_names_of_the_files_are_pinned),
        FAKE_TEST(the_key_ignores_what_does_not_change_the_code),
        FAKE_TEST(the_bytes_of_an_entry_are_pinned),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
