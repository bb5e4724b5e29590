/* What a program means: its tokens after preprocessing, or NO_PROGRAM. */
#ifndef TEST_MEANING_H
#define TEST_MEANING_H

#include "support/fake.h"

#define NO_PROGRAM "(does not compile)"

/* A handle, and a fake device whose compiler is `cpp`. */
typedef struct bench {
    test_device device;
    clkiln *kiln;
    clkiln_report *report; /* of the last build */
} bench;

bench open_bench(void);
void close_bench(bench *opened);
const char *meaning_to_clkiln(bench *on, const clkiln_request *request);
bool was_pinned(const bench *on);
bool was_hit(const bench *on);

/* `file` and the folders of -I are relative to `root`. `options` ends with NULL. */
const char *meaning_to_cpp(const char *root, const char *file, const char *const *options);
/* The same options as one string for clkiln. */
const char *option_string(const char *const *options);

#endif
