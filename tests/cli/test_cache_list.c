/* `clkiln cache list`, and clkiln_cache_list(). */
#include "harness.h"

#include <clkiln/cache.h>

static const char *entry_of(const char *key)
{
    return format("%s/clkiln/%s.clkiln", cache_home(), key);
}

/* Builds a file of that name, and returns the path of its entry. */
static const char *store(const char *command, const char *name, const char *source, time_t used)
{
    write_file(name, source);
    const char *path = entry_of(text_at(CLKILN_JSON(0, command, name), "programs/0/key"));
    set_modified(path, (struct timespec){.tv_sec = used});
    return path;
}

static void an_empty_cache_is_not_made(void **state)
{
    (void)state;
    assert_at(CLKILN_JSON(0, "cache", "list"), "programs", "[]");
    assert_string_equal(expect(0, CLKILN("cache", "list")).out, "The cache has no programs.\n");
    assert_string_equal(list_tree(cache_home()), "");
}

static void the_latest_comes_first_and_none_is_marked_as_used(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "nvidia");
    set_variable("TZ", "UTC0");
    store("warm", "a.cl", KERNEL("a"), 86400);
    store("build", "b.cl", KERNEL("b1") KERNEL("b2") KERNEL("b3") KERNEL("b4"), 3 * 86400 + 60);
    store("warm", "c.cl", KERNEL("c"), 2 * 86400);
    const char *device = text_at(CLKILN_JSON(0, "info", "--device=gpu"), "devices/0/name");
    assert_string_equal(
        expect(0, CLKILN("cache", "list")).out,
        format("%s\n"
               "  1970-01-04 00:01     4.0 KiB  stored   b.cl: b1, b2, b3 and 1 more\n"
               "  1970-01-03 00:00     4.0 KiB  warmed   c.cl: c\n"
               "  1970-01-02 00:00     4.0 KiB  warmed   a.cl: a\n",
               device));
    json_t *list = CLKILN_JSON(0, "cache", "list");
    assert_string_equal(of_each_program(list, "last_used"), "259260 | 172800 | 86400");
    assert_string_equal(of_each_program(list, "warmed"), "false | true | true");
    assert_at(list, "programs/0/name", "b.cl");
    assert_at(list, "programs/0/device", device);
    assert_at(list, "programs/0/kernels", "[\"b1\",\"b2\",\"b3\",\"b4\"]");
    assert_at(list, "programs/0/bytes", "4096");
    assert_true(file_exists(entry_of(text_at(list, "programs/0/key"))));
}

static void a_damaged_entry_is_shown_and_kept(void **state)
{
    (void)state;
    const char *path = store("warm", "a.cl", KERNEL("a"), 1);
    write_file(path, "torn");
    json_t *list = CLKILN_JSON(0, "cache", "list");
    assert_string_equal(of_each_program(list, "damaged"), "true");
    assert_contains(expect(0, CLKILN("cache", "list")).out,
                    format("damaged  %s\n", text_at(list, "programs/0/key")));
    assert_string_equal(read_file(path, NULL), "torn");
}

static void an_entry_of_the_first_release_is_shown(void **state)
{
    (void)state;
    static const char key[] = "000102030405060708090a0b0c0d0e0f";
    static const char entry[] = "clkilnP\1"
                                "\xd3\xce\xbb\xad\xd7\xd2\x48\xa9\x29\xc9\x48\x62\x50\x37\x33\xcf"
                                "\3\0\0\0\0\0\0\0log\0\2\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0name\0"
                                "\6\0\0\0\0\0\0\0symbol\0\1\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0fast\0"
                                "\6\0\0\0\0\0\0\0binary\0";
    write_bytes(entry_of(key), entry, sizeof entry - 1);
    const char *text = expect(0, CLKILN("cache", "list")).out;
    assert_contains(text, "unknown device\n");
    assert_contains(text, format("warmed   %s: name\n", key));
}

static void control_characters_are_escaped(void **state)
{
    (void)state;
    expect(0, CLKILN("warm", program_named("\x1b[2J\n\xff.cl", KERNEL("a"))));
    assert_contains(expect(0, CLKILN("cache", "list")).out, "  \\x1b[2J\\x0a\\xff.cl: a\n");
    assert_at(CLKILN_JSON(0, "cache", "list"), "programs/0/name", "\x1b[2J\n\xef\xbf\xbd.cl");
}

static void fail_if_called(void *user, const clkiln_cache_entry *entry)
{
    (void)user;
    fail_msg("%s was listed", entry->key);
}

static void bad_arguments_and_unsafe_directories_are_refused(void **state)
{
    (void)state;
    store("warm", "a.cl", KERNEL("a"), 1);
    clkiln *kiln = clkiln_open(NULL, NULL);
    assert_int_equal(clkiln_cache_list(NULL, fail_if_called, NULL, NULL), CLKILN_ERROR_INPUT);
    assert_int_equal(clkiln_cache_list(kiln, NULL, NULL, NULL), CLKILN_ERROR_INPUT);
    set_access(format("%s/clkiln", cache_home()), KILN_ACCESS_OTHERS_WRITE);
    assert_int_equal(clkiln_cache_list(kiln, fail_if_called, NULL, NULL), CLKILN_ERROR_CACHE);
    clkiln_close(kiln);
    assert_contains(text_at(CLKILN_JSON(1, "cache", "list"), "error"), "other users can write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_empty_cache_is_not_made),
        TEST(the_latest_comes_first_and_none_is_marked_as_used),
        TEST(a_damaged_entry_is_shown_and_kept),
        TEST(an_entry_of_the_first_release_is_shown),
        TEST(control_characters_are_escaped),
        TEST(bad_arguments_and_unsafe_directories_are_refused),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
