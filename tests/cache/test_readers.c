/* An entry can be replaced or removed while another process of clkiln's is reading it. */
#include "cache/fixture.h"

#include "os/directory.h"

/* Opens an entry as the library does, and then checks that it still has all of its old bytes. */
static int read_slowly(const char *path)
{
    size_t size = 0;
    const char *before = read_file(path, &size);
    kiln_directory cache;
    kiln_directory_open(&cache, cache_directory(), true);
    const kiln_descriptor entry = kiln_open_member(&cache, kiln_path_base(path));
    write_file("reading", "");
    WAIT_UNTIL(file_exists("go"));
    char *after = keep(malloc(size));
    return entry && kiln_read_at(entry, 0, after, size) && memcmp(after, before, size) == 0
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}

static test_process start_reader(const char *path)
{
    const test_process reader = start_role(read_slowly, path);
    WAIT_UNTIL(file_exists("reading"));
    return reader;
}

static void finish_reader(test_process reader)
{
    write_file("go", "");
    assert_int_equal(finish_child(reader), EXIT_SUCCESS);
    assert_string_equal(leftovers(), "");
    assert_warnings(0);
}

static void warming_replaces_an_entry_that_is_being_read(void **state)
{
    (void)state;
    const test_device nvidia = open_fake_device("nvidia");
    const clkiln_request *warm = with_flags(numbered(1), CLKILN_WARM);
    const char *path = entry_path(run_on(nvidia, numbered(1)).key);
    const char *before = list_tree(cache_directory());
    const test_process reader = start_reader(path);
    assert_compiled(run_on(nvidia, warm), "its entry was not warmed yet");
    assert_hit(run_on(nvidia, warm));
    finish_reader(reader);
    assert_hit(run_on(nvidia, warm));
    assert_string_equal(list_tree(cache_directory()), before);
    close_device(nvidia);
}

static void a_damaged_entry_is_healed_while_it_is_being_read(void **state)
{
    (void)state;
    const char *path = entry_path(run(numbered(1)).key);
    resize_file(path, 40);
    const test_process reader = start_reader(path);
    assert_compiled(run(numbered(1)), "its entry was damaged");
    assert_hit(run(numbered(1)));
    finish_reader(reader);
    assert_hit(run(numbered(1)));
}

static void an_entry_is_evicted_and_stored_again_while_it_is_being_read(void **state)
{
    (void)state;
    set_variable("CLKILN_CACHE_SIZE", "8192");
    const char *path = entry_path(run(numbered(1)).key);
    const test_process reader = start_reader(path);
    run(numbered(2));
    assert_false(file_exists(path));
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 1);
    assert_false(run(numbered(1)).is_hit);
    finish_reader(reader);
    assert_hit(run(numbered(1)));
}

static void the_cache_is_cleared_and_filled_again_while_it_is_being_read(void **state)
{
    (void)state;
    const test_process reader = start_reader(entry_path(run(numbered(1)).key));
    assert_int_equal(maintain(CLKILN_CACHE_CLEAR).removed_programs, 1);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).bytes, 0);
    assert_compiled(run(numbered(1)), "first build");
    finish_reader(reader);
    assert_hit(run(numbered(1)));
    maintain(CLKILN_CACHE_CLEAR);
    assert_string_equal(list_tree(cache_directory()), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(warming_replaces_an_entry_that_is_being_read),
        FAKE_TEST(a_damaged_entry_is_healed_while_it_is_being_read),
        FAKE_TEST(an_entry_is_evicted_and_stored_again_while_it_is_being_read),
        FAKE_TEST(the_cache_is_cleared_and_filled_again_while_it_is_being_read),
    };
    OFFER_ROLES(ROLE(read_slowly));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
