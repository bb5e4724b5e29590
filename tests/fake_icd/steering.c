/* Injected failures, the journal and actions. */
#include "fake_icd/fake.h"

#include "os/clock.h"
#include "os/process.h"
#include "os/thread.h"

static char counted_rule[128];
static long matching_calls;
static atomic_bool rule_was_unset;
static atomic_size_t failures;

static long count_call(const char *rule)
{
    kiln_mutex_lock(kiln_process_mutex());
    if (atomic_exchange(&rule_was_unset, false) || strcmp(rule, counted_rule) != 0) {
        snprintf(counted_rule, sizeof counted_rule, "%s", rule);
        matching_calls = 0;
    }
    long number = ++matching_calls;
    kiln_mutex_unlock(kiln_process_mutex());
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
    const char *rule = kiln_get_variable("FAKE_ICD_FAIL");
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
    const char *path = kiln_get_variable("FAKE_ICD_JOURNAL");
    if (!path)
        return;
    builder line = {0};
    add_format(&line, "%ld\t%s\t%s\t%s\t%s\n", kiln_process_id(), event, model->id,
               code ? code->options : "", code ? code->text : "");
    for (size_t i = 0; i < line.size - 1; i++)
        if (line.data[i] == '\n')
            line.data[i] = FAKE_NEWLINE;
    if (!kiln_append_to_file(path, (kiln_bytes){line.data, line.size}))
        fprintf(stderr, "fake ICD: cannot write the journal: %s\n", kiln_describe_cause().text);
    free(line.data);
}

static void sleep_for(long milliseconds)
{
    kiln_sleep((double)milliseconds / 1000);
}

static bool act_once(const char *action, builder *log)
{
    const char *argument = kiln_find_or_end(action, ' ');
    argument += *argument != '\0';
    if (after_word(action, "fail"))
        return false;
    if (after_word(action, "crash")) {
        kiln_end_abruptly(KILN_STATUS_CRASHED);
    } else if (after_word(action, "exit")) {
        kiln_end_abruptly((int)strtol(argument, NULL, 10));
    } else if (after_word(action, "hang")) {
        for (;;)
            sleep_for(60000);
    } else if (after_word(action, "sleep")) {
        sleep_for(strtol(argument, NULL, 10));
    } else if (after_word(action, "wait")) {
        while (!kiln_exists(argument))
            sleep_for(2);
    } else if (after_word(action, "touch")) {
        kiln_append_to_file(argument, (kiln_bytes){"", 0});
    } else if (after_word(action, "open")) {
        static FILE *volatile held;
        held = held ? held : fopen(argument, "w");
    } else if (after_word(action, "log") && log) {
        add_format(log, "%s\n", argument);
    } else {
        fprintf(stderr, "fake ICD: no such action here: %s\n", action);
        kiln_end_abruptly(KILN_STATUS_ABORTED);
    }
    return true;
}

bool act(const char *actions, const char *separator, builder *log)
{
    if (!actions)
        return true;
    char *copy = copy_whole(actions);
    bool ok = true;
    for (char *rest = copy, *action; (action = next_word(&rest, separator));)
        ok &= act_once(action + strspn(action, " "), log);
    free(copy);
    return ok;
}
