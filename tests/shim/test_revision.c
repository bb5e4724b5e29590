/* Whatever turns a source into what NVRTC compiles must be in the key. */
#include "support/support.h"

#include "source/lexer.h"
#include "source/table.h"
#include "task/key.h"
#include "translate/translate.h"

#include <glob.h>
#include <unistd.h>

/* Comments and layout change no code. */
static void put_tokens(kiln_text *out, const char *at)
{
    for (kiln_token token = kiln_lex(at); *token.start; token = kiln_lex(at)) {
        if (token.kind != KILN_TOKEN_END)
            kiln_put_string(out, kiln_unsplice(out->arena, token.start, token.end));
        at = token.end + (token.kind == KILN_TOKEN_END);
    }
}

static void the_pinned_hash_is_that_of_the_code(void **state)
{
    (void)state;
    assert_int_equal(chdir(KERNEL_HEADERS "/../src"), 0);
    glob_t files;
    assert_int_equal(glob("translate/*.[ch]", 0, NULL, &files), 0);
    assert_int_equal(glob("source/lexer.[ch]", GLOB_APPEND, NULL, &files), 0);
    kiln_arena arena = {0};
    kiln_text tokens = {.arena = &arena};
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (strcmp(files.gl_pathv[i], "translate/revision.c") != 0)
            put_tokens(&tokens, read_file(files.gl_pathv[i], NULL));
    const kiln_hex hash = kiln_hash_hex(kiln_hash_of(kiln_text_bytes(&tokens)));
    kiln_arena_free(&arena);
    globfree(&files);
    if (strcmp(hash.text, kiln_translator_hash) != 0)
        fail_msg("the code has changed: set kiln_translator_hash in src/translate/revision.c to "
                 "\"%s\", which gives translated programs new keys",
                 hash.text);
}

static void check_ingredients(const char *prologue, bool is_for_windows)
{
    const kiln_table none = {0};
    const kiln_origin origin = {.file = "",
                                .source = kiln_bytes_of(""),
                                .prologue = prologue,
                                .preamble = "",
                                .root = {.path = ""},
                                .tables = {&none, &none},
                                .is_cpp = true,
                                .headers_in_memory = true};
    kiln_arena arena = {0};
    clkiln_error error = {0};
    kiln_snapshot snapshot;
    assert_true(kiln_snapshot_take(&snapshot, &origin, &arena, &error));
    kiln_text ingredients = {.arena = &arena};
    kiln_key_add_snapshot(&ingredients, &snapshot);
    for (size_t i = 0; i < kiln_builtin_file_count; i++) {
        const clkiln_file *file = &kiln_builtin_files[i];
        kiln_text hash = {.arena = &arena};
        kiln_put_hash(&hash, kiln_hash_of((kiln_bytes){file->text, file->length}));
        assert_int_equal(memmem(ingredients.data, ingredients.size, hash.data, hash.size) != NULL,
                         strstr(file->name, "opencl_as_cuda") &&
                             (is_for_windows || !strstr(file->name, "windows")));
    }
    kiln_arena_free(&arena);
}

static void each_header_of_the_shim_is_an_ingredient(void **state)
{
    (void)state;
    check_ingredients("#include <clkiln/opencl_as_cuda.h>\n", false);
    check_ingredients("#include <clkiln/opencl_as_cuda/windows.h>\n", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_pinned_hash_is_that_of_the_code),
        TEST(each_header_of_the_shim_is_an_ingredient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
