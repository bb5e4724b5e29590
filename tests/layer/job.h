/* Runs this executable under `clkiln run`, as a command that notes the signals that it gets. */
#ifndef TEST_LAYER_JOB_H
#define TEST_LAYER_JOB_H

#include "cli/harness.h"

#include <unistd.h>

/* The file in which the command gives its process id. */
#define STARTED "started"

/* Waits for up to a minute. */
#define await(condition)                                                                           \
    for (int tries = 0; !(condition); tries++, usleep(5000))                                       \
    assert_true(tries < 12000)

#define assert_not_started(cause, ...)                                                             \
    assert_contains(expect(125, RUN(__VA_ARGS__, "touch", STARTED)).err, (cause));                 \
    assert_false(file_exists(STARTED))

/* Call it first in main(). It does not return in the command. */
void offer_job_command(int argc, char **argv);

pid_t number_in(const char *path);
/* 0 if it has ended. */
char state_of(pid_t id);
/* As a job of a shell, in a process group of its own. */
pid_t start_job(void);
int status_of(pid_t job, int options);
void assert_noted(const char *before, int number);
const char *noted(void);
void end_job(pid_t job);

#endif
