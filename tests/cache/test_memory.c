/* A handle's and a batch's memory grows no faster than the work needs. */
#include "cache/fixture.h"

#include "os/testing_faults.h"
#include "os/testing_usage.h"
#include "pipeline/handle.h"

/* What this executable, and so the library, has allocated and not freed. The start leaves room for
 * blocks that the C library made and we free. */
static atomic_size_t bytes_in_use = (size_t)1 << 30;

static void *count_block(void *block)
{
    bytes_in_use += kiln_block_size(block);
    return block;
}

KILN_WRAP(void *, malloc, size_t size)
{
    return count_block(__real_malloc(size));
}

KILN_WRAP(void *, calloc, size_t count, size_t size)
{
    return count_block(__real_calloc(count, size));
}

KILN_WRAP(void *, realloc, void *block, size_t size)
{
    bytes_in_use -= kiln_block_size(block);
    return count_block(__real_realloc(block, size));
}

KILN_WRAP(void, free, void *block)
{
    bytes_in_use -= kiln_block_size(block);
    __real_free(block);
}

static void a_batch_holds_a_shared_header_once(void **state)
{
    (void)state;
    enum { PROGRAMS = 100, LINES = 16384 };
    char *text = keep(calloc(LINES + 1, 32));
    for (int line = 0; line < LINES; line++)
        snprintf(text + 32 * line, 33, "#define NAME_%05d %12d\n", line, line);
    write_file("on_disk.h", text);
    unset_variable("FAKE_ICD_JOURNAL");
    const clkiln_file in_memory = {.name = "in_memory.h", .text = text};
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    /* Cancelled programs are still read, but leave the driver's memory out of the count. */
    clkiln_batch_cancel(batch);
    const size_t before = bytes_in_use;
    for (int i = 0; i < PROGRAMS; i++)
        clkiln_batch_add(
            batch, target_of(gpu),
            CLKILN_REQUEST(.source = "#include \"on_disk.h\"\n#include \"in_memory.h\"",
                           .options = format("-DN=%d", i), .files = &in_memory, .file_count = 1));
    clkiln_batch_wait_all(batch);
    assert_in_range(bytes_in_use, before + strlen(text), before + 10 * strlen(text));
    const clkiln_report *last = clkiln_batch_wait(batch, PROGRAMS - 1);
    assert_string_equal(last->files[0].file.text, text);
    assert_ptr_equal(last->files[1].file.text, clkiln_batch_wait(batch, 0)->files[0].file.text);
    close_all(batch, kiln);
}

static void the_bound_on_waiting_fetches_counts_what_they_use(void **state)
{
    (void)state;
    enum { PROGRAMS = 300 };
    unset_variable("FAKE_ICD_JOURNAL");
    const test_device pocl = open_fake_device("pocl");
    clkiln *kiln = open_kiln(NULL);
    kiln_background_pause(&kiln->background);
    const size_t before = bytes_in_use;
    for (int i = 0; i < PROGRAMS; i++) {
        char source[32];
        snprintf(source, sizeof source, "int a%d;", i);
        clReleaseProgram(
            clkiln_build(kiln, pocl.context, pocl.id, CLKILN_REQUEST(.source = source), NULL));
    }
    assert_true(kiln->background.queued_bytes > PROGRAMS * 100);
    assert_in_range(bytes_in_use, before, before + 2 * kiln->background.queued_bytes + 65536);
    clkiln_close(kiln);
    close_device(pocl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_batch_holds_a_shared_header_once),
        FAKE_TEST(the_bound_on_waiting_fetches_counts_what_they_use),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
