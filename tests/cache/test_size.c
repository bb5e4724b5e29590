/* The size cap, the order of removal, and the cost of a large cache. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "os/testing_usage.h"
#include "pipeline/handle.h"

#include <time.h>

static void set_last_use(const char *path, time_t seconds_from_now)
{
    set_modified(path, (struct timespec){.tv_sec = time(NULL) + seconds_from_now});
}

static void set_cap(uint64_t bytes)
{
    set_variable("CLKILN_CACHE_SIZE", format("%llu", (unsigned long long)bytes));
}

/* Its entry dwarfs the small records beside it. */
static const clkiln_request *large(size_t number)
{
    return with_flags(
        CLKILN_REQUEST(.source = format("int a%zu;%100000s\n", number, ""), .name = "large"), 0);
}

/* Ten entries, the first of them the least recently used. */
static void fill(const char *paths[10])
{
    for (size_t i = 0; i < 10; i++) {
        paths[i] = entry_path(run(large(i)).key);
        set_last_use(paths[i], (time_t)i - 100);
    }
}

static const char *survivors(const char *const paths[10])
{
    const char *digits = "";
    for (size_t i = 0; i < 10; i++)
        digits = file_exists(paths[i]) ? format("%s%zu", digits, i) : digits;
    return digits;
}

static void a_store_past_the_cap_removes_the_least_recently_used(void **state)
{
    (void)state;
    const char *paths[10];
    set_cap(1080000);
    fill(paths);
    assert_hit(run(large(0)));
    assert_hit(run(large(2)));
    assert_string_equal(survivors(paths), "0123456789");
    run(large(10));
    assert_string_equal(survivors(paths), "02456789");
    assert_hit(run(large(10)));
}

static void trimming_goes_down_to_a_lowered_cap(void **state)
{
    (void)state;
    const char *paths[10];
    fill(paths);
    assert_hit(run(large(1)));
    assert_int_equal(maintain(CLKILN_CACHE_TRIM).removed_programs, 0);
    set_cap(350000);
    const clkiln_cache_stats stats = maintain(CLKILN_CACHE_TRIM);
    assert_string_equal(survivors(paths), "189");
    assert_int_equal(stats.programs, 3);
    assert_int_equal(stats.removed_programs, 7);
}

static void any_cap_holds_after_each_store_and_keeps_the_newest(void **state)
{
    (void)state;
    static const uint64_t caps[] = {4096, 5000, 8191, 8192, 13000, 30000};
    for (size_t c = 0; c < COUNT(caps); c++) {
        set_cap(caps[c]);
        for (size_t i = 0; i < 40; i++) {
            const clkiln_request *request = numbered(100 * c + i);
            run(request);
            assert_in_range(maintain(CLKILN_CACHE_STATS).bytes, 1, caps[c]);
            assert_hit(run(request));
        }
    }
    assert_warnings(0);
}

static void an_entry_dated_in_the_future_does_not_push_out_the_newest(void **state)
{
    (void)state;
    set_cap(150000);
    set_last_use(entry_path(run(large(1)).key), 3600);
    run(large(2));
    assert_hit(run(large(2)));
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 1);
}

static void an_entry_larger_than_the_cap_pushes_out_nothing(void **state)
{
    (void)state;
    set_cap(50000);
    run(numbered(1));
    assert_compiled(run(large(1)), "first build");
    assert_contains(heard.text, "raise CLKILN_CACHE_SIZE");
    assert_hit(run(numbered(1)));
}

static void warming_under_too_small_a_cap_says_only_that_it_failed(void **state)
{
    (void)state;
    static const uint64_t caps[] = {1, 50000};
    for (size_t c = 0; c < COUNT(caps); c++) {
        set_cap(caps[c]);
        clkiln *kiln = open_kiln(NULL);
        for (size_t i = 0; i < 2; i++) {
            const outcome warmed = build_on(kiln, gpu, with_flags(large(i), CLKILN_WARM));
            assert_int_equal(warmed.error.status, CLKILN_ERROR_CACHE);
            assert_contains(warmed.error.message, "is larger than the whole cache may be");
        }
        clkiln_close(kiln);
    }
    assert_warnings(0);
}

static void a_ledger_that_cannot_be_opened_costs_no_entry(void **state)
{
    (void)state;
    write_file(format("%s/clkiln-work/ledger/obstacle", cache_directory()), "");
    run(numbered(1));
    assert_hit(run(numbered(1)));
}

static void the_cap_holds_when_the_ledger_is_lost(void **state)
{
    (void)state;
    set_cap(350000);
    for (size_t i = 0; i < 8; i++) {
        remove_tree(format("%s/clkiln-work", cache_directory()));
        run(large(i));
        assert_in_range(maintain(CLKILN_CACHE_STATS).programs, 1, 3);
    }
}

static void the_cap_counts_the_blocks_that_small_files_take(void **state)
{
    (void)state;
    set_cap(100000);
    for (size_t i = 0; i < 100; i++)
        run(numbered(i));
    uint64_t used = 0;
    for (char *rest = copy_text(list_tree(cache_directory())); rest;) {
        const char *path = cut_at(&rest, '\n');
        used += strstr(path, ".clkiln") ? kiln_space_taken(path) : 0;
    }
    assert_in_range(used, 1, maintain(CLKILN_CACHE_STATS).bytes);
    assert_in_range(maintain(CLKILN_CACHE_STATS).bytes, 1, 100000);
}

static void warming_more_than_the_cap_holds_fails_and_keeps_what_fitted(void **state)
{
    (void)state;
    set_cap(6 * 102400 + 1000);
    for (int pass = 0; pass < 2; pass++) {
        clkiln *kiln = open_kiln(NULL);
        for (size_t i = 0; i < 20; i++) {
            const outcome warmed = build_on(kiln, gpu, with_flags(large(i), CLKILN_WARM));
            assert_int_equal(warmed.error.status, i < 6 ? CLKILN_OK : CLKILN_ERROR_CACHE);
            if (i >= 6)
                assert_contains(warmed.error.message, "cap of 615400 bytes");
        }
        clkiln_close(kiln);
        for (size_t i = 0; i < 6; i++)
            assert_hit(run(large(i)));
    }
}

static void add_entries(unsigned from, unsigned to)
{
    clkiln *kiln = open_kiln(NULL);
    for (unsigned i = from; i < to; i++) {
        const kiln_bytes payload = {(const char *)&i, sizeof i};
        const kiln_record_id id = {KILN_RECORD_PROGRAM, kiln_hash_of(payload)};
        assert_true(kiln_cache_store(&kiln->cache, id, payload, NULL));
    }
    clkiln_close(kiln);
}

/* The calls of a whole run, without the sweep of temporary folders, which others share. */
static unsigned cost_of(const clkiln_request *request, const char *reason)
{
    clkiln *kiln = open_kiln(NULL);
    kiln->pool.has_swept_stages = true;
    reset_faults();
    assert_compiled(build_on(kiln, gpu, request), reason);
    clkiln_close(kiln);
    return calls.all + calls.directory_reads;
}

static void thousands_of_entries_cost_what_ten_do(void **state)
{
    (void)state;
    add_entries(0, 10);
    const unsigned store = cost_of(numbered(1), "first build");
    const unsigned hit = cost_of(numbered(1), "");
    reset_faults();
    add_entries(10, MANY_ENTRIES);
    assert_in_range(calls.directory_reads, 0, 20);
    assert_int_equal(cost_of(numbered(2), "first build"), store);
    assert_int_equal(cost_of(numbered(2), ""), hit);
    assert_int_equal(calls.directory_reads, 0);
    /* The counter does see a walk over the entries. */
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, MANY_ENTRIES + 2);
    assert_true(calls.directory_reads > MANY_ENTRIES);
}

static void a_full_cache_is_not_walked_at_each_store(void **state)
{
    (void)state;
    enum { FITTING = 200, STORES = 1000 };
    set_cap(FITTING * 4096);
    clkiln *kiln = open_kiln(NULL);
    for (unsigned i = 0; i < STORES; i++) {
        const kiln_bytes payload = kiln_bytes_of(format("%4000u", i));
        const kiln_record_id id = {KILN_RECORD_PROGRAM, kiln_hash_of(payload)};
        assert_true(kiln_cache_store(&kiln->cache, id, payload, NULL));
    }
    clkiln_close(kiln);
    assert_in_range(calls.directory_reads, FITTING, 12 * STORES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_store_past_the_cap_removes_the_least_recently_used),
        FAKE_TEST(trimming_goes_down_to_a_lowered_cap),
        FAKE_TEST(any_cap_holds_after_each_store_and_keeps_the_newest),
        FAKE_TEST(an_entry_dated_in_the_future_does_not_push_out_the_newest),
        FAKE_TEST(an_entry_larger_than_the_cap_pushes_out_nothing),
        FAKE_TEST(warming_under_too_small_a_cap_says_only_that_it_failed),
        FAKE_TEST(a_ledger_that_cannot_be_opened_costs_no_entry),
        FAKE_TEST(the_cap_holds_when_the_ledger_is_lost),
        FAKE_TEST(the_cap_counts_the_blocks_that_small_files_take),
        FAKE_TEST(warming_more_than_the_cap_holds_fails_and_keeps_what_fitted),
        FAKE_TEST(thousands_of_entries_cost_what_ten_do),
        FAKE_TEST(a_full_cache_is_not_walked_at_each_store),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
