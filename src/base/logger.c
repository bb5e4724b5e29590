#include "base/logger.h"

#include "base/hash.h"

/* A compiler's log may quote any byte of the source, and the stream may be a terminal. */
static const char *as_line(kiln_arena *arena, const char *text)
{
    kiln_text line = {.arena = arena};
    kiln_text_add(&line, "clkiln: ");
    for (const char *run = text; *run;) {
        size_t size = 0;
        while (run[size] == '\n' || run[size] == '\t' || (unsigned char)run[size] >= ' ')
            size++;
        kiln_text_append(&line, run, size);
        run += size;
        if (*run)
            kiln_text_format(&line, "\\x%02x", (unsigned)*run++);
    }
    kiln_text_add(&line, "\n");
    return arena->failed ? "clkiln: out of memory\n" : line.data;
}

static void write_line(const kiln_logger *logger, FILE *stream, const char *line)
{
    if (logger->file && logger->writer) {
        logger->writer(stream, line);
    } else {
        fputs(line, stream);
        fflush(stream);
    }
}

KILN_PRINTF(3, 0)
static void log_message(kiln_logger *logger, clkiln_log_level level, const char *format,
                        va_list arguments)
{
    FILE *stream = logger->file;
    if (!stream && level == CLKILN_LOG_INFO)
        stream = stderr;
    if (!logger->callback && !stream)
        return;
    kiln_arena arena = {0};
    kiln_text text = {.arena = &arena};
    kiln_text_vformat(&text, format, arguments);
    while (text.size && text.data[text.size - 1] == '\n')
        text.data[--text.size] = '\0';
    const char *message = arena.failed ? "out of memory" : kiln_text_bytes(&text).data;

    kiln_mutex_lock(&logger->lock);
    if (logger->callback)
        logger->callback(logger->user, level, message);
    else
        write_line(logger, stream, as_line(&arena, message));
    kiln_mutex_unlock(&logger->lock);
    kiln_arena_free(&arena);
}

void kiln_log(kiln_logger *logger, clkiln_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_message(logger, level, format, arguments);
    va_end(arguments);
}

static bool is_new_cause(kiln_logger *logger, const char *cause)
{
    const size_t hash = kiln_hash_index(kiln_bytes_of(cause));
    bool is_new = true;
    kiln_mutex_lock(&logger->lock);
    for (size_t i = 0; i < logger->cause_count && i < KILN_COUNT(logger->causes); i++)
        is_new &= logger->causes[i] != hash;
    if (is_new)
        logger->causes[logger->cause_count++ % KILN_COUNT(logger->causes)] = hash;
    kiln_mutex_unlock(&logger->lock);
    return is_new;
}

void kiln_warn_once(kiln_logger *logger, const char *cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (is_new_cause(logger, cause))
        log_message(logger, CLKILN_LOG_WARNING, format, arguments);
    va_end(arguments);
}
