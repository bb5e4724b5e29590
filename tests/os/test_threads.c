/* os/thread.h, os/clock.h and os/environment.h, as every system must have them. */
#include "os/check.h"

#include "os/clock.h"
#include "os/environment.h"
#include "os/thread.h"

enum { THREADS = 4, ROUNDS = 200 };

typedef struct relay {
    kiln_mutex mutex;
    kiln_condition changed;
    int joined;
    int turn;
} relay;

static void *take_turns(void *user)
{
    relay *all = user;
    kiln_mutex_lock(&all->mutex);
    const int own = all->joined++;
    for (int round = 0; round < ROUNDS; round++) {
        while (all->turn % THREADS != own)
            kiln_condition_wait(&all->changed, &all->mutex);
        all->turn++;
        kiln_condition_broadcast(&all->changed);
    }
    kiln_mutex_unlock(&all->mutex);
    return NULL;
}

static void run_threads(void *(*run)(void *), void *argument)
{
    kiln_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_true(kiln_thread_start(&threads[i], run, argument));
    for (size_t i = 0; i < THREADS; i++)
        kiln_thread_join(threads[i]);
}

static void threads_wait_for_each_other(void **state)
{
    (void)state;
    relay all = {0};
    kiln_mutex_init(&all.mutex);
    kiln_condition_init(&all.changed);
    run_threads(take_turns, &all);
    assert_int_equal(all.turn, THREADS * ROUNDS);

    kiln_mutex_lock(&all.mutex);
    const double deadline = kiln_now() + 0.0205;
    while (kiln_condition_wait_for(&all.changed, &all.mutex, deadline - kiln_now()))
        continue;
    assert_true(kiln_now() >= deadline - 1e-6);
    kiln_mutex_unlock(&all.mutex);
    kiln_condition_destroy(&all.changed);
    kiln_mutex_destroy(&all.mutex);
}

static void *use_much_stack(void *count)
{
    volatile char room[6 << 20];
    for (size_t i = sizeof room; i > 0; i -= 1024)
        room[i - 1] = 1;
    kiln_mutex_lock(kiln_process_mutex());
    *(int *)count += room[1023];
    kiln_mutex_unlock(kiln_process_mutex());
    return NULL;
}

static void a_thread_has_a_deep_stack(void **state)
{
    (void)state;
    int count = 0;
    run_threads(use_much_stack, &count);
    assert_int_equal(count, THREADS);
}

static bool is_listed(const char *entry)
{
    for (const char *const *variable = kiln_all_variables(); *variable; variable++)
        if (strcmp(*variable, entry) == 0)
            return true;
    return false;
}

static void a_variable_is_utf8_and_may_be_empty_or_long(void **state)
{
    (void)state;
    assert_null(kiln_get_variable("KILN_TEST_A"));
    kiln_set_variable("KILN_TEST_A", "é=😀");
    const char *first = kiln_get_variable("KILN_TEST_A");
    kiln_set_variable("KILN_TEST_B", "");
    assert_string_equal(kiln_get_variable("KILN_TEST_B"), "");
    kiln_set_variable("KILN_TEST_B", repeated("é", 10000));
    assert_string_equal(kiln_get_variable("KILN_TEST_B"), repeated("é", 10000));
    assert_string_equal(first, "é=😀");
    assert_ptr_equal(kiln_get_variable("KILN_TEST_A"), first);
    assert_true(is_listed("KILN_TEST_A=é=😀"));
}

static void the_environment_is_swapped_and_put_back(void **state)
{
    (void)state;
    kiln_set_variable("KILN_TEST_A", "own");
    const char *const *own = kiln_swap_variables((const char *const[]){"KILN_TEST_B=é", NULL});
    const bool is_swapped =
        !kiln_get_variable("KILN_TEST_A") && is_listed("KILN_TEST_B=é") && !kiln_all_variables()[1];
    kiln_swap_variables(own);
    assert_true(is_swapped);
    assert_string_equal(kiln_get_variable("KILN_TEST_A"), "own");
    assert_null(kiln_get_variable("KILN_TEST_B"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(threads_wait_for_each_other),
        TEST(a_thread_has_a_deep_stack),
        TEST(a_variable_is_utf8_and_may_be_empty_or_long),
        TEST(the_environment_is_swapped_and_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
