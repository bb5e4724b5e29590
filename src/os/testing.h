/* What only the tests and their fake drivers need from the system. No product links it. A function
 * that returns false, NULL or no descriptor has set the cause. */
#ifndef KILN_OS_TESTING_H
#define KILN_OS_TESTING_H

#include "os/file.h"

#include <stdio.h>

/* The file that registers PoCL. NULL where the tests' loader reaches it without one. */
extern const char *const kiln_pocl_registration;
/* Has OpenCL's loader find this driver alone, or with NULL the system's. It may use `folder`. */
bool kiln_offer_only_driver(const char *library, const char *folder);

/* The variables that name the user's home, and the folder that holds the user's caches. */
extern const char kiln_home_variable[];
extern const char kiln_cache_home_variable[];

/* Each is "NAME=value", and NULL follows the last. The caller frees the list, but not its texts. */
char **kiln_copy_variables(void);
/* Sets a variable from a text of that list. */
void kiln_restore_variable(char *entry);
void kiln_unset_variable(const char *name);

/* Makes a new private folder whose path starts with `stem`. The caller frees the result. */
char *kiln_make_unique_directory(const char *stem);
/* `mode` is 'r', 'w' or 'a'. The stream is binary, and child processes do not inherit it. */
FILE *kiln_open_stream(const char *path, char mode);
/* Opens or creates a file that nobody else can claim until it is closed. Like a driver's own files,
 * it takes the place of a standard stream that is closed. */
FILE *kiln_claim_file(const char *path);

/* Collects what is printed to `file`. It must stay in place while it is open. */
typedef struct kiln_text_stream {
    FILE *file;
    char *text;
    size_t size;
} kiln_text_stream;
/* Returns `stream->file`. */
FILE *kiln_text_stream_open(kiln_text_stream *stream);
/* Returns `stream->text`, which the caller frees. A NUL follows its `size` bytes. */
char *kiln_text_stream_close(kiln_text_stream *stream);

/* An empty file to read and write, which goes when it is closed. */
kiln_descriptor kiln_open_temporary(void);
/* Closes such a file, and returns all that it held, which the caller frees. */
char *kiln_take_contents(kiln_descriptor file);
/* Creates the file if need be. What several processes append does not mix. */
bool kiln_append_to_file(const char *path, kiln_bytes bytes);
/* Removes a file, a link or an empty folder. */
bool kiln_remove_path(const char *path);
/* Replaces a file at `to`. */
bool kiln_rename_path(const char *from, const char *to);
bool kiln_resize_file(const char *path, uint64_t size);
bool kiln_set_modified(const char *path, struct timespec time);
/* A relative `target` is relative to the link's folder. */
bool kiln_make_symbolic_link(const char *path, const char *target);
bool kiln_make_hard_link(const char *path, const char *existing);
/* Fails on Windows, whose pipes are in no folder. */
bool kiln_make_named_pipe(const char *path);
/* The characters that a file's name cannot have, beside "/". */
extern const char kiln_unfit_for_names[];

/* The name of a locale whose numbers have a decimal comma. It may be made in `folder`. */
const char *kiln_comma_locale(const char *folder);

typedef enum kiln_access {
    KILN_ACCESS_NONE,
    KILN_ACCESS_READ_ONLY,
    KILN_ACCESS_PRIVATE,
    KILN_ACCESS_OTHERS_READ,
    KILN_ACCESS_OTHERS_WRITE
} kiln_access;
bool kiln_set_access(const char *path, kiln_access access);

/* The statuses of a process that did not start, or did not end by itself, as a POSIX shell gives
 * them. */
enum {
    KILN_STATUS_NOT_FOUND = 127,
    KILN_STATUS_ABORTED = 134,
    KILN_STATUS_KILLED = 137,
    KILN_STATUS_CRASHED = 139
};

typedef struct kiln_child {
    int id;
    intptr_t handle;
} kiln_child;

/* `words` and `variables` end with NULL, and the first word is looked for in PATH. `streams` are
 * its standard input, output and error; where one is 0, it gets that of this process. */
bool kiln_child_start(kiln_child *child, const char *const *words, const char *const *variables,
                      const kiln_descriptor streams[3]);
/* Returns its status, or -1. Call it once. */
int kiln_child_wait(kiln_child child);
/* Starts one with this process's variables, and waits for it. */
int kiln_run_child(const char *const *words, const kiln_descriptor streams[3]);

enum { KILN_MOST_WORDS = 528 };
/* Runs a program of the machine that built the tests, such as `cpp`, on `input`, and returns its
 * status. It gets this process's working directory, CPATH and C_INCLUDE_PATH, under Wine too. The
 * caller frees `*output` and `*messages`. */
int kiln_run_tool(const char *const *words, const char *input, char **output, char **messages);
/* Whether that is another system than this process's, as under Wine. It knows no short names. */
bool kiln_tools_are_foreign(void);

/* Whether this process has a child that runs, or, on POSIX, that it has not waited for. */
bool kiln_has_children(void);
/* The process gets no chance to clean up. */
bool kiln_kill(int process);
bool kiln_has_ended(int process);
/* 0 if there is no such process. */
int kiln_parent_of(int process);
void kiln_end_with_parent(void);
/* Has standard output and error keep each newline as it is. */
void kiln_use_binary_streams(void);

/* Ends this process with one of the statuses above, or any other. No handler of the process, its
 * libraries or a sanitizer runs, and no core file is left. */
_Noreturn void kiln_end_abruptly(int status);

#endif
