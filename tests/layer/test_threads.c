/* The layer's own threads and locks, on the fake driver so that ThreadSanitizer sees all. */
#include "layer/served.h"

static void threads_compile_each_program_once(void **state)
{
    (void)state;
    enum { PROGRAMS = 4, BUILDS = 17 };
    setenv("FAKE_ICD_DEVICES", "amd", 1);
    setenv("FAKE_ICD_ON_COMPILE", "sleep 20", 1);
    const char *alone = run_alone(WORDS("threads")).out;
    start_journal();
    assert_same_transcript("a miss", alone, run_served(NULL, WORDS("threads")).out);
    assert_int_equal(count_origins("cache"), BUILDS - PROGRAMS);
    assert_same_transcript("a hit", alone, run_served(NULL, WORDS("threads")).out);
    assert_int_equal(count_origins("cache"), BUILDS);
    assert_int_equal(journal_count("compile", ""), PROGRAMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(threads_compile_each_program_once)};
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
