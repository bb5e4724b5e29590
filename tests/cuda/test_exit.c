/* An application may call exit() while its batch is inside the real NVRTC. */
#include "cuda/cuda_support.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS = 3, PROGRAMS = 8 };

static void *exit_after(void *microseconds)
{
    usleep(*(const unsigned *)microseconds);
    exit(STATUS);
}

static _Noreturn void compile_and_exit(unsigned microseconds, int jobs, bool on_main_thread)
{
    signal(SIGSEGV, SIG_DFL);
    alarm(60);
    clkiln *kiln =
        clkiln_open(CLKILN_OPTIONS(.no_cache = true, .jobs = jobs, .worker = WORKER), NULL);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    for (int i = 0; i < PROGRAMS; i++) {
        char source[64];
        snprintf(source, sizeof source, "__global__ void k(float *x) { *x = sinf(*x) * %d; }", i);
        clkiln_batch_add(batch, clkiln_cuda_arch_target("sm_80"), CLKILN_REQUEST(.source = source));
    }
    pthread_t other;
    if (on_main_thread || pthread_create(&other, NULL, exit_after, &microseconds) != 0)
        exit_after(&microseconds);
    for (;;)
        pause();
}

static void the_status_is_the_applications_own(void **state)
{
    (void)state;
    for (unsigned run = 0; run < 30; run++) {
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0)
            compile_and_exit(run * 5000, run % 3 ? 4 : CLKILN_NO_WORKERS, run % 3 != 1);
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        if (!WIFEXITED(status))
            fail_msg("run %u ended by signal %d", run, WTERMSIG(status));
        assert_int_equal(WEXITSTATUS(status), STATUS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(the_status_is_the_applications_own)};
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
