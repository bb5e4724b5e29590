/* Injected failures, the journal and actions. */
#include "fake_icd/fake.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t rule_lock = PTHREAD_MUTEX_INITIALIZER;
static char counted_rule[128];
static long matching_calls;
static atomic_bool rule_was_unset;
static atomic_size_t failures;

static long count_call(const char *rule)
{
    pthread_mutex_lock(&rule_lock);
    if (atomic_exchange(&rule_was_unset, false) || strcmp(rule, counted_rule) != 0) {
        snprintf(counted_rule, sizeof counted_rule, "%s", rule);
        matching_calls = 0;
    }
    long number = ++matching_calls;
    pthread_mutex_unlock(&rule_lock);
    return number;
}

const char *after_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || !strchr(": ", text[length]))
        return NULL;
    return text + length + (text[length] != '\0');
}

cl_int injected_failure(const char *call)
{
    const char *rule = getenv("FAKE_ICD_FAIL");
    if (!rule) {
        atomic_store_explicit(&rule_was_unset, true, memory_order_relaxed);
        return CL_SUCCESS;
    }
    const char *numbers = after_word(rule, "any");
    if (!numbers)
        numbers = after_word(rule, call);
    if (!numbers)
        return CL_SUCCESS;
    char *end = NULL;
    long wanted = strtol(numbers, &end, 10);
    if (wanted != 0 && count_call(rule) != wanted)
        return CL_SUCCESS;
    failures++;
    return *end == ':' ? (cl_int)strtol(end + 1, NULL, 10) : CL_OUT_OF_RESOURCES;
}

size_t failed_calls(void)
{
    return failures;
}

void journal(const char *event, const fake_model *model, const fake_code *code)
{
    const char *path = getenv("FAKE_ICD_JOURNAL");
    if (!path)
        return;
    char *line = NULL;
    int size = asprintf(&line, "%d\t%s\t%s\t%s\t%s\n", getpid(), event, model->id,
                        code ? code->options : "", code ? code->text : "");
    if (size < 0)
        abort();
    for (int i = 0; i < size - 1; i++)
        if (line[i] == '\n')
            line[i] = FAKE_NEWLINE;
    /* One write, so that lines from several processes do not mix. */
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || write(file, line, (size_t)size) != size)
        perror("fake ICD: cannot write the journal");
    close(file);
    free(line);
}

static void sleep_for(long milliseconds)
{
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

/* Gets past the handlers of cmocka and the sanitizers, and leaves no core file. */
void die_by(int number)
{
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    raise(number);
    abort();
}

static bool act_once(const char *action, FILE *log)
{
    const char *argument = strchrnul(action, ' ');
    argument += *argument != '\0';
    if (after_word(action, "fail"))
        return false;
    if (after_word(action, "crash")) {
        die_by(SIGSEGV);
    } else if (after_word(action, "exit")) {
        _exit((int)strtol(argument, NULL, 10));
    } else if (after_word(action, "hang")) {
        for (;;)
            pause();
    } else if (after_word(action, "sleep")) {
        sleep_for(strtol(argument, NULL, 10));
    } else if (after_word(action, "wait")) {
        while (access(argument, F_OK) != 0)
            sleep_for(2);
    } else if (after_word(action, "touch")) {
        close(open(argument, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    } else if (after_word(action, "log") && log) {
        fprintf(log, "%s\n", argument);
    } else {
        fprintf(stderr, "fake ICD: no such action here: %s\n", action);
        die_by(SIGABRT);
    }
    return true;
}

bool act(const char *actions, const char *separator, FILE *log)
{
    if (!actions)
        return true;
    char *copy = checked(strdup(actions));
    bool ok = true;
    for (char *rest = copy, *action; (action = strtok_r(rest, separator, &rest));)
        ok &= act_once(action + strspn(action, " "), log);
    free(copy);
    return ok;
}
