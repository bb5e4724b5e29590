/* The calls of AMD's comgr library. None is thread-safe. */
#ifndef KILN_COMGR_LIBRARY_H
#define KILN_COMGR_LIBRARY_H

#include "base/text.h"

#include <stdint.h>

/* Data, a set of data, an action's settings or a node of metadata. */
typedef struct kiln_comgr_handle {
    uint64_t value;
} kiln_comgr_handle;

enum { KILN_COMGR_SUCCESS = 0, KILN_COMGR_ERROR = 1, KILN_COMGR_OUT_OF_RESOURCES = 3 };

typedef enum kiln_comgr_kind {
    KILN_COMGR_SOURCE = 1,
    KILN_COMGR_INCLUDE = 2,
    KILN_COMGR_LOG = 5,
    KILN_COMGR_BITCODE = 6,
    KILN_COMGR_EXECUTABLE = 8
} kiln_comgr_kind;

typedef enum kiln_comgr_language {
    KILN_COMGR_NO_LANGUAGE,
    KILN_COMGR_OPENCL_1_2,
    KILN_COMGR_OPENCL_2_0
} kiln_comgr_language;

/* Their numbers depend on the release. */
typedef enum kiln_comgr_action {
    KILN_COMGR_ADD_PRECOMPILED_HEADER,
    KILN_COMGR_COMPILE_ALONE,
    KILN_COMGR_COMPILE_WITH_DEVICE_LIBRARIES,
    KILN_COMGR_LINK_BITCODE,
    KILN_COMGR_GENERATE_CODE,
    KILN_COMGR_LINK,
    KILN_COMGR_ACTION_COUNT
} kiln_comgr_action;

/* The names lack "amd_comgr_". */
#define KILN_COMGR_CALLS(X)                                                                        \
    X(void, get_version, (size_t *, size_t *))                                                     \
    X(int, status_string, (int, const char **))                                                    \
    X(int, get_isa_count, (size_t *))                                                              \
    X(int, get_isa_name, (size_t, const char **))                                                  \
    X(int, get_isa_metadata, (const char *, kiln_comgr_handle *))                                  \
    X(int, create_data, (kiln_comgr_kind, kiln_comgr_handle *))                                    \
    X(int, release_data, (kiln_comgr_handle))                                                      \
    X(int, set_data, (kiln_comgr_handle, size_t, const char *))                                    \
    X(int, set_data_name, (kiln_comgr_handle, const char *))                                       \
    X(int, get_data, (kiln_comgr_handle, size_t *, char *))                                        \
    X(int, create_data_set, (kiln_comgr_handle *))                                                 \
    X(int, destroy_data_set, (kiln_comgr_handle))                                                  \
    X(int, data_set_add, (kiln_comgr_handle, kiln_comgr_handle))                                   \
    X(int, data_set_remove, (kiln_comgr_handle, kiln_comgr_kind))                                  \
    X(int, action_data_get_data,                                                                   \
      (kiln_comgr_handle, kiln_comgr_kind, size_t, kiln_comgr_handle *))                           \
    X(int, create_action_info, (kiln_comgr_handle *))                                              \
    X(int, destroy_action_info, (kiln_comgr_handle))                                               \
    X(int, action_info_set_isa_name, (kiln_comgr_handle, const char *))                            \
    X(int, action_info_set_language, (kiln_comgr_handle, kiln_comgr_language))                     \
    X(int, action_info_set_option_list, (kiln_comgr_handle, const char **, size_t))                \
    X(int, action_info_set_logging, (kiln_comgr_handle, bool))                                     \
    X(int, do_action, (int, kiln_comgr_handle, kiln_comgr_handle, kiln_comgr_handle))              \
    X(int, get_data_metadata, (kiln_comgr_handle, kiln_comgr_handle *))                            \
    X(int, destroy_metadata, (kiln_comgr_handle))                                                  \
    X(int, metadata_lookup, (kiln_comgr_handle, const char *, kiln_comgr_handle *))                \
    X(int, get_metadata_string, (kiln_comgr_handle, size_t *, char *))                             \
    X(int, get_metadata_list_size, (kiln_comgr_handle, size_t *))                                  \
    X(int, index_list_metadata, (kiln_comgr_handle, size_t, kiln_comgr_handle *))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define KILN_COMGR_MEMBER(type, name, parameters) type(*name) parameters;
typedef struct kiln_comgr {
    KILN_COMGR_CALLS(KILN_COMGR_MEMBER)
    size_t major;
    size_t minor;
    const int *action_numbers; /* by kiln_comgr_action */
} kiln_comgr;

bool kiln_comgr_open(kiln_comgr *comgr, const char *library, clkiln_error *error);

bool kiln_comgr_check(const kiln_comgr *comgr, const char *call, int status, clkiln_error *error);
#define KILN_COMGR_CALL(comgr, error, name, ...)                                                   \
    kiln_comgr_check((comgr), "amd_comgr_" #name, (comgr)->name(__VA_ARGS__), (error))

bool kiln_comgr_add_data(const kiln_comgr *comgr, kiln_comgr_handle set, kiln_comgr_kind kind,
                         const char *name, kiln_bytes bytes, clkiln_error *error);
/* Copies the first data of that kind, and a NUL. */
bool kiln_comgr_read_data(const kiln_comgr *comgr, kiln_comgr_handle set, kiln_comgr_kind kind,
                          kiln_arena *arena, kiln_bytes *bytes, clkiln_error *error);
/* The text that a map of metadata has for `key`, or NULL. comgr gives numbers as text too. */
const char *kiln_comgr_look_up(const kiln_comgr *comgr, kiln_comgr_handle map, const char *key,
                               kiln_arena *arena);

#endif
