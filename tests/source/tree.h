/* A random tree of files that include each other, on disk under TREE_ROOT. */
#ifndef TEST_TREE_H
#define TEST_TREE_H

#include "support/support.h"

/* A compiler on Windows would get a short name for a blank, which a Linux `cpp` cannot open. */
#define TREE_ROOT (kiln_tools_are_foreign() ? "kernels" : "my kernels")

typedef struct tree {
    test_random random;
    const char *main;       /* relative to the root */
    const char *options[6]; /* -I and -D words, then NULL; folders are relative to the root */
    unsigned serial;        /* for new markers and dates */
} tree;

void plant_tree(tree *planted, uint64_t seed);
void change_tree(tree *changed);
/* Whether "a/.." is the working directory even if there is no "a". */
bool drops_dots_unseen(void);

/* GCC and Clang disagree on #include_next in a header that was found beside its includer. So only
 * one header uses it, which is always named in angle brackets. tests/oracle has the other cases. */
#define SEARCHED_NAME "n.h"
typedef enum file_role { MAIN_FILE, SEARCHED_HEADER, ANY_HEADER } file_role;

/* The text of a new file. Its markers, such as "mark_7", end up in the preprocessor's output. */
const char *random_header(tree *owner, file_role role);
const char *pick_from(test_random *random, const char *const *choices, size_t count);
#define PICK(random, ...)                                                                          \
    pick_from((random), (const char *const[]){__VA_ARGS__},                                        \
              COUNT(((const char *const[]){__VA_ARGS__})))

#endif
