#include "base/logger.h"

#include "base/text.h"

/* A compiler's log may quote any byte of the source, and the stream may be a terminal. */
static void write_as_text(FILE *stream, const char *text)
{
    flockfile(stream);
    fputs("clkiln: ", stream);
    for (const char *run = text; *run;) {
        size_t size = 0;
        while (run[size] == '\n' || run[size] == '\t' || (unsigned char)run[size] >= ' ')
            size++;
        fwrite(run, 1, size, stream);
        run += size;
        if (*run)
            fprintf(stream, "\\x%02x", (unsigned)*run++);
    }
    fputc('\n', stream);
    fflush(stream);
    funlockfile(stream);
}

void kiln_log(kiln_logger *logger, clkiln_log_level level, const char *format, ...)
{
    FILE *stream = logger->file;
    if (!stream && level == CLKILN_LOG_INFO)
        stream = stderr;
    if (!logger->callback && !stream)
        return;
    kiln_arena arena = {0};
    kiln_text text = {.arena = &arena};
    va_list arguments;
    va_start(arguments, format);
    kiln_text_vformat(&text, format, arguments);
    va_end(arguments);
    while (text.size && text.data[text.size - 1] == '\n')
        text.data[--text.size] = '\0';
    const char *message = arena.failed ? "out of memory" : kiln_text_bytes(&text).data;

    pthread_mutex_lock(&logger->lock);
    if (logger->callback)
        logger->callback(logger->user, level, message);
    else
        write_as_text(stream, message);
    pthread_mutex_unlock(&logger->lock);
    kiln_arena_free(&arena);
}

void kiln_warn_once(kiln_logger *logger, atomic_bool *said, const char *trouble,
                    const char *consequence)
{
    if (!atomic_exchange(said, true))
        kiln_log(logger, CLKILN_LOG_WARNING, "%s; %s", trouble, consequence);
}
