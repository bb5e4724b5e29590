/* Access lists, other programs' open files, and file systems other than NTFS. */
#include "os/check.h"

#include "os/windows/testing/oddities.h"

static kiln_directory_access access_with(const char *security)
{
    kiln_directory directory;
    kiln_pretend((kiln_pretence){.security = security});
    const kiln_directory_access access = kiln_directory_open(&directory, ".", true);
    kiln_pretend((kiln_pretence){0});
    kiln_directory_close(&directory);
    return access;
}

#define STRANGER "S-1-5-21-7-8-9-1002"
#define INSTALLER "S-1-5-80-956008885-3418522649-1831038044-1853292631-2271478464"

static void an_access_list_is_judged(void **state)
{
    (void)state;
    const char *user = keep(kiln_user_sid());
    const char *profile = format("D:(A;OICIID;FA;;;SY)(A;OICIID;FA;;;BA)(A;OICIID;FA;;;%s)", user);
    static const char *const harmless[] = {"",
                                           "(A;OICI;0x1200a9;;;BU)",
                                           "(A;OICIIO;GA;;;CO)",
                                           "(A;OICI;FA;;;S-1-3-4)",
                                           "(A;OICI;FA;;;S-1-15-3-1-2)",
                                           ("(A;;FA;;;" INSTALLER ")"),
                                           "(D;;FA;;;AN)"};
    static const char *const open[] = {"(A;OICI;0x1301bf;;;AU)", "(A;;0x2;;;BU)",
                                       "(A;;0x4;;;BU)",          "(A;;0x40;;;BU)",
                                       "(A;;WD;;;WD)",           "(A;;WO;;;WD)",
                                       "(A;OICIIO;GW;;;AU)",     ("(A;;GA;;;" STRANGER ")")};
    for (size_t i = 0; i < COUNT(harmless); i++)
        assert_int_equal(access_with(format("O:%s%s%s", user, profile, harmless[i])),
                         KILN_DIRECTORY_OPENED);
    for (size_t i = 0; i < COUNT(open); i++)
        assert_int_equal(access_with(format("O:%s%s%s", user, profile, open[i])),
                         KILN_DIRECTORY_OTHERS_MAY_WRITE);
    const char *many = repeated("(A;;FR;;;" STRANGER ")", 100);
    assert_int_equal(access_with(format("O:BA%s%s", profile, many)), KILN_DIRECTORY_OPENED);
    assert_int_equal(access_with(format("O:" STRANGER "%s", profile)), KILN_DIRECTORY_NOT_OURS);
    assert_int_equal(access_with(format("O:%s", user)), KILN_DIRECTORY_OTHERS_MAY_WRITE);
}

static bool others_may_write_with(const char *security)
{
    kiln_pretend((kiln_pretence){.security = security});
    const bool may = file_status(".").others_may_write;
    kiln_pretend((kiln_pretence){0});
    return may;
}

static void a_sites_owner_may_write_unless_that_is_everyone(void **state)
{
    (void)state;
    assert_false(others_may_write_with("O:" STRANGER "D:(A;;FA;;;" STRANGER ")(A;;FR;;;WD)"));
    assert_true(others_may_write_with("O:WDD:(A;;FA;;;WD)"));
}

static void a_private_directory_is_its_users_alone(void **state)
{
    (void)state;
    const char *user = keep(kiln_user_sid());
    assert_string_equal(keep(kiln_private_security_text()),
                        format("O:%sD:P(A;OICI;FA;;;%s)", user, user));
}

static void files_are_told_apart_however_the_disk_numbers_them(void **state)
{
    (void)state;
    write_file("a", "");
    write_file("b", "");
    static const kiln_numbering kinds[] = {KILN_NUMBERS_IN_HIGH_HALF, KILN_NUMBERS_AS_ON_FAT,
                                           KILN_NO_NUMBERS, KILN_ONE_NUMBER_ON_A_SHARE,
                                           KILN_ONE_NUMBER_ON_A_DISK};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        kiln_pretend((kiln_pretence){.numbering = kinds[i]});
        const bool is_right = kiln_is_same_file("a", "./a") && !kiln_is_same_file("a", "b");
        kiln_pretend((kiln_pretence){0});
        assert_true(is_right);
    }
}

static void on_fat_the_time_of_writing_stands_for_that_of_change(void **state)
{
    (void)state;
    write_file("a", "");
    set_modified("a", (struct timespec){1000000000, 0});
    kiln_pretend((kiln_pretence){.numbering = KILN_NUMBERS_AS_ON_FAT});
    const kiln_file_status status = file_status("a");
    kiln_pretend((kiln_pretence){0});
    assert_int_equal(status.changed.tv_sec, 1000000000);
}

static void a_junction_is_not_entered_but_a_clouds_folder_is(void **state)
{
    (void)state;
    write_file("tree/reparsed/file", "");
    kiln_pretend((kiln_pretence){.reparse_tag = KILN_JUNCTION_TAG});
    kiln_remove_tree("tree");
    kiln_remove_tree("tree/reparsed");
    const bool is_spared =
        file_exists("tree/reparsed/file") && !kiln_is_true_directory("tree/reparsed");
    kiln_pretend((kiln_pretence){.reparse_tag = KILN_CLOUD_TAG});
    kiln_remove_tree("tree");
    kiln_pretend((kiln_pretence){0});
    assert_true(is_spared);
    assert_false(file_exists("tree"));
}

static void the_alias_of_a_packaged_program_is_a_file(void **state)
{
    (void)state;
    write_file("reparsed", "");
    kiln_file_status status;
    kiln_pretend((kiln_pretence){.reparse_tag = KILN_ALIAS_TAG});
    const bool is_there = kiln_stat_path("reparsed", &status);
    const bool is_readable = kiln_is_readable("reparsed");
    kiln_pretend((kiln_pretence){0});
    assert_true(is_there);
    assert_false(is_readable);
    assert_int_equal(status.kind, KILN_REGULAR_FILE);
}

static bool store(const kiln_directory *directory)
{
    return kiln_replace_member(directory, "entry", "partial-", &TEXT_BYTES("new"), 1);
}

static void a_scanner_is_waited_for(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    write_file("cache/entry", "old");
    kiln_scan_until_sleep("cache/entry");
    assert_true(kiln_is_readable("cache/entry"));
    kiln_scan_until_sleep("cache/entry");
    assert_true(store(&directory));
    kiln_scan_until_sleep("cache/entry");
    assert_true(kiln_remove_member(&directory, "entry"));
    assert_string_equal(names_in("cache"), "");
    kiln_directory_close(&directory);
}

static void a_program_that_never_shares_is_reported(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    write_file("cache/entry", "old");
    const kiln_descriptor held = kiln_open_unshared("cache/entry");
    assert_cause(kiln_open_to_read("cache/entry"), KILN_CAUSE_OTHER);
    const kiln_cause_text words = kiln_describe_cause();
    assert_true(kiln_is_file("cache/entry"));
    assert_false(store(&directory));
    kiln_close(held);
    kiln_directory_close(&directory);
    assert_true(*words.text && !strstr(words.text, "65568") && !strstr(words.text, "Unknown"));
    assert_null(strpbrk(words.text, "\r\n"));
    assert_string_equal(read_file("cache/entry", NULL), "old");
    assert_string_equal(names_in("cache"), "entry\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_access_list_is_judged),
        TEST(a_sites_owner_may_write_unless_that_is_everyone),
        TEST(a_private_directory_is_its_users_alone),
        TEST(files_are_told_apart_however_the_disk_numbers_them),
        TEST(on_fat_the_time_of_writing_stands_for_that_of_change),
        TEST(a_junction_is_not_entered_but_a_clouds_folder_is),
        TEST(the_alias_of_a_packaged_program_is_a_file),
        TEST(a_scanner_is_waited_for),
        TEST(a_program_that_never_shares_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
