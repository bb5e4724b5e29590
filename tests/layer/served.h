/* Runs the transcript program, alone or under `clkiln run`. */
#ifndef TEST_SERVED_H
#define TEST_SERVED_H

#include "cli/harness.h"

/* Call this after use_real_driver(). Without it, programs run on the first device. */
void choose_real_device(void);
bool is_on_pocl(void);

/* `words` are a scene's name and its arguments, and end with NULL. The program must succeed. */
test_process run_alone(const char *const *words);
/* `option` is one of `clkiln run`, or NULL. */
test_process run_served(const char *option, const char *const *words);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Of the latest run_served(). It lives until the next call of this or of json_output(). */
json_t *latest_report(void);
/* Counts its builds that have succeeded. */
size_t count_origins(const char *origin);

/* Fails with the first lines that differ. */
void assert_same_transcript(const char *title, const char *alone, const char *served);

#endif
