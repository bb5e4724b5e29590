/* No damaged byte reaches the driver, which would abort, and the cache mends itself. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "cache/record.h"

static void damage_at_random(const char *path, test_random *random)
{
    size_t size = 0;
    unsigned char *bytes = (unsigned char *)read_file(path, &size);
    const size_t place = random_below(random, size);
    if (random_below(random, 2))
        size = place;
    else
        bytes[place] ^= (unsigned char)(1U << random_below(random, 8));
    /* Truncating a file in place makes some file systems flush it. */
    remove_file(path);
    write_bytes(path, bytes, size);
    set_access(path, KILN_ACCESS_OTHERS_READ);
}

static void a_thousand_truncations_and_flips_are_each_healed(void **state)
{
    (void)state;
    test_random random = {1};
    const clkiln_request *request = marked("k", "warning kept in the entry");
    clkiln *kiln = open_kiln(NULL);
    const outcome first = build_on(kiln, gpu, request);
    for (int i = 0; i < 1000; i++) {
        damage_at_random(entry_path(first.key), &random);
        const outcome healed =
            assert_compiled(build_on(kiln, gpu, request), "its entry was damaged");
        assert_string_equal(healed.text, first.text);
        assert_string_equal(assert_hit(build_on(kiln, gpu, request)).text, first.text);
    }
    clkiln_close(kiln);
    assert_int_equal(journal_count("load", ""), 1000);
    assert_string_equal(leftovers(), "");
}

static void damage_all(const char *suffix, test_random *random)
{
    char *rest = copy_text(list_tree(cache_directory()));
    assert_contains(rest, suffix);
    while (rest) {
        const char *path = cut_at(&rest, '\n');
        if (strstr(path, suffix))
            damage_at_random(path, random);
    }
}

static void a_damaged_warp_size_or_history_is_not_believed(void **state)
{
    (void)state;
    test_random random = {2};
    const clkiln_request *request = CLKILN_REQUEST(.source = "int lanes = CLKILN_WARP_SIZE;");
    const outcome first = run(request);
    for (size_t i = 1; i <= 50; i++) {
        damage_all(".clkiln-warp", &random);
        damage_all(".clkiln-history", &random);
        remove_file(entry_path(first.key));
        assert_string_equal(assert_compiled(run(request), "first build").text, first.text);
        assert_int_equal(journal_count("probe", ""), i + 1);
    }
}

static void an_entry_under_another_name_is_damaged(void **state)
{
    (void)state;
    const char *first = entry_path(run(numbered(1)).key);
    rename_file(first, entry_path(run(numbered(2)).key));
    assert_contains(assert_compiled(run(numbered(2)), "its entry was damaged").text, "p002");
}

static void a_true_checksum_over_nonsense_is_damaged(void **state)
{
    (void)state;
    const char *key = run(numbered(1)).key;
    kiln_record_id id = {.kind = KILN_RECORD_PROGRAM};
    assert_true(kiln_hash_parse(key, &id.key));
    kiln_directory directory;
    assert_int_equal(kiln_directory_open(&directory, cache_directory(), true),
                     KILN_DIRECTORY_OPENED);
    assert_true(kiln_record_write(&directory, id, kiln_bytes_of("this is not a product")));
    kiln_directory_close(&directory);
    assert_compiled(run(numbered(1)), "its entry was damaged");
    assert_hit(run(numbered(1)));
}

static void a_driver_that_refuses_its_own_binary_gets_the_source(void **state)
{
    (void)state;
    run(numbered(1));
    set_variable("FAKE_ICD_ON_LOAD", "fail");
    const outcome refused = run(numbered(1));
    assert_contains(refused.reason, "the driver refused its entry");
    assert_contains(refused.text, "p001");
    assert_int_equal(journal_count("load", ""), 1);
    /* Here the binary comes from a worker, and is refused too. */
    assert_contains(run(with_flags(numbered(2), CLKILN_ISOLATE)).text, "p002");
    unset_variable("FAKE_ICD_ON_LOAD");
    assert_hit(run(numbered(1)));
}

/* `plan` has the call and the byte to die at on its first line, and then an order. */
static int build_until_killed(const char *plan)
{
    char *rest = NULL;
    const unsigned call = (unsigned)strtoul(plan, &rest, 10);
    const unsigned byte = (unsigned)strtoul(rest, &rest, 10);
    const clkiln_request *request = take_order(rest + 1);
    reset_faults();
    faults = (kiln_fault_plan){.kill_at_call = call, .kill_at_byte = byte};
    return build_and_tell(request);
}

static void two_hundred_kills_during_a_store_leave_no_trouble(void **state)
{
    (void)state;
    test_random random = {3};
    const clkiln_request *request = numbered(1);
    const outcome first = run(request);
    remove_file(entry_path(first.key));
    reset_faults();
    run(request);
    const unsigned moments = calls.all;
    size_t with_partial_file = 0;
    size_t with_lock_file = 0;
    size_t with_entry = 0;
    for (int kills = 0; kills < 200;) {
        remove_file(entry_path(first.key));
        const size_t call = 1 + random_below(&random, moments);
        const unsigned byte = (unsigned)random_next(&random);
        const int status = finish_child(
            start_role(build_until_killed, format("%zu %u\n%s", call, byte, order_for(request))));
        assert_true(status == KILN_STATUS_KILLED || status == CHILD_COMPILED);
        kills += status != CHILD_COMPILED;
        with_partial_file += strstr(leftovers(), "partial-") != NULL;
        with_lock_file += strstr(leftovers(), ".lock") != NULL;

        reset_faults();
        const outcome next = run(request);
        assert_string_equal(next.text, first.text);
        assert_lacks(next.reason, "damaged");
        assert_int_equal(calls.waits, 0);
        with_entry += next.is_hit;
        if (!next.is_hit)
            assert_string_equal(leftovers(), "");
    }
    assert_true(with_partial_file > 10 && with_lock_file > 10 && with_entry > 10);
    assert_int_equal(maintain(CLKILN_CACHE_VERIFY).damaged, 0);
    assert_warnings(0);
    maintain(CLKILN_CACHE_CLEAR);
    assert_string_equal(list_tree(cache_directory()), "");
}

static void a_crash_in_the_host_blocks_no_later_run(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_ON_COMPILE", "crash");
    assert_int_equal(finish_child(start_build(numbered(1))), KILN_STATUS_CRASHED);
    assert_contains(leftovers(), ".lock");
    unset_variable("FAKE_ICD_ON_COMPILE");
    assert_compiled(run(numbered(1)), "first build");
    assert_int_equal(calls.waits, 0);
    assert_string_equal(leftovers(), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(two_hundred_kills_during_a_store_leave_no_trouble),
        FAKE_TEST(a_thousand_truncations_and_flips_are_each_healed),
        FAKE_TEST(a_damaged_warp_size_or_history_is_not_believed),
        FAKE_TEST(an_entry_under_another_name_is_damaged),
        FAKE_TEST(a_true_checksum_over_nonsense_is_damaged),
        FAKE_TEST(a_driver_that_refuses_its_own_binary_gets_the_source),
        FAKE_TEST(a_crash_in_the_host_blocks_no_later_run),
    };
    OFFER_ROLES(ROLE(build_in_child), ROLE(build_until_killed));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
