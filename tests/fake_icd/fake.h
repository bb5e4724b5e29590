/* The inside of the fake driver. It aborts when memory runs out. */
#ifndef FAKE_ICD_FAKE_H
#define FAKE_ICD_FAKE_H

/* The dispatch table has its true types only at the newest version. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include "fake_icd/controls.h"
#include "os/attributes.h"
#include "os/environment.h"
#include "os/testing.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { MODEL_COUNT = 16, PLATFORM_COUNT = 12, MAX_DEVICES = 8, MAX_GROUP_SIZE = 256 };
/* ROCm calls MAX_GROUP_SIZE its limit, but a kernel may require up to this. */
enum { ROCM_GROUP_SIZE = 1024 };

extern cl_icd_dispatch dispatch;

enum quirk {
    IGNORES_LINE = 1 << 0,
    SEVERITY_FIRST = 1 << 1,
    NOINLINE_NOTICE = 1 << 2,
    NO_DOUBLE_SPACE = 1 << 3,
    FRAIL_OPTIONS = 1 << 4,       /* refuses quotes, and dies on a last bare -D */
    FRAIL_BINARIES = 1 << 5,      /* aborts if asked for them when a device was not built for */
    NEEDS_A_KERNEL = 1 << 6,      /* without one, it refuses the queries about kernels */
    OWN_CACHE = 1 << 7,           /* whose hits have no log */
    FIRST_DEVICE = 1 << 8,        /* it lists the kernels of a program's first device alone */
    BLAMES_BINARY = 1 << 9,       /* for an undefined function */
    LINKS_LATE = 1 << 10,         /* an undefined function fails clCreateKernel, not the build */
    OPTIONS_FAIL_BUILD = 1 << 11, /* with the code of bad source */
    ROCM_RULES = 1 << 12, /* ROCm 6.0's, from its source: for -g, group sizes and uniformity */
    ONE_THREAD = 1 << 13, /* aborts if a context is used while it loads a binary */
    NO_LINK_OPTIONS = 1 << 14,
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
    const char *name;
    const char *vendor;
    const char *version;
    const char *source_name; /* what its logs call the source string */
    const char *options;     /* patterns for those it takes beside the standard ones */
    unsigned quirks;
};

typedef struct fake_model {
    const char *id;
    cl_platform_id platform;
    const char *name;
    const char *vendor;
    const char *version;
    const char *driver;
    const char *c_version_text;
    const char *extensions;
    cl_device_type type;
    cl_uint vendor_id;
    cl_uint c_version; /* the highest, as 300; an OpenCL 3 device may name a lower one in text */
    cl_uint multiple;
    cl_uint capability;
} fake_model;

extern struct _cl_platform_id platforms[PLATFORM_COUNT];
extern const fake_model models[MODEL_COUNT];

/* What every counted object starts with. It holds a reference to its owner. */
typedef struct object {
    const cl_icd_dispatch *dispatch;
    atomic_uint references;
    void *owner;
    void (*destroy)(void *self);
} object;

struct _cl_device_id {
    object base; /* a sub-device is owned by its parent; a whole device is not counted */
    const fake_model *model;
    cl_uint copy;
};

struct _cl_context {
    object base;
    cl_device_id devices[MAX_DEVICES];
    cl_uint device_count;
    bool exclusive;
    atomic_int loads_in_progress;
};

/* What a compile makes and a binary carries. */
typedef struct fake_code {
    char *options;
    char *kernels; /* with semicolons between */
    char *text;
} fake_code;

struct _cl_program {
    object base;
    cl_device_id devices[MAX_DEVICES];
    cl_build_status status[MAX_DEVICES];
    cl_uint device_count;
    char *source; /* NULL if it came from a binary */
    char *log;
    char *given_options; /* of the latest build, even if that only loaded a binary */
    bool needs_uniform_groups;
    fake_code code;
};

struct _cl_kernel {
    object base;
    char *name;
};

/* text.c. A builder starts as {0}. The caller frees what text_of() and the two copies return. */
typedef struct builder {
    char *data;
    size_t size;
    size_t room;
} builder;
void add_bytes(builder *to, const void *bytes, size_t size);
void add_format(builder *to, const char *pattern, ...) KILN_PRINTF(2, 3);
char *text_of(builder *whole);
char *copy_part(const char *text, size_t size);
char *copy_whole(const char *text);
/* Cuts it out of `*rest`, in place. NULL after the last. */
char *next_word(char **rest, const char *separators);

/* object.c */
void *checked(void *memory);
void *object_new(size_t size, void *owner, void (*destroy)(void *self));
cl_int object_retain(void *self);
cl_int object_release(void *self);
#define ADD_COUNTING(Kind)                                                                         \
    (dispatch.clRetain##Kind = (KILN_TYPE_OF(dispatch.clRetain##Kind))object_retain,               \
     dispatch.clRelease##Kind = (KILN_TYPE_OF(dispatch.clRelease##Kind))object_release)
size_t live_objects(void);
/* Sets `*status` if there is one, and returns `made`. */
void *created(void *made, cl_int code, cl_int *status);

/* The last three arguments of every clGet...Info call. */
typedef struct reply {
    size_t capacity;
    void *value;
    size_t *size;
} reply;
cl_int answer(reply to, const void *value, size_t size);
cl_int answer_text(reply to, const char *text);
#define ANSWER(to, type, value) answer((to), &(type){value}, sizeof(type))

/* steering.c */
cl_int injected_failure(const char *call);
size_t failed_calls(void);
void journal(const char *event, const fake_model *model, const fake_code *code);
/* `actions` and `log` may be NULL. Returns false after "fail". */
bool act(const char *actions, const char *separator, builder *log);
/* What follows `word` and one space or colon at the start of `text`, or NULL. */
const char *after_word(const char *text, const char *word);

/* The rest, each from the file of that subject. */
const char *driver_version(const fake_model *model);
/* Whether `word` matches one of the patterns, which have spaces between them. */
bool matches_any(const char *patterns, const char *word);
/* -1 if it is not among them. */
int device_index(const cl_device_id *devices, cl_uint count, cl_device_id device);
bool names_c_1(const char *options);
/* Overwrites each such word with spaces. */
void blank_word(char *options, const char *word);
bool accepts_options(const fake_model *model, const char *options, builder *log);
/* Returns its output, or NULL on failure. */
char *run_cpp(const char *source, const char *options, builder *log);
bool compile(const fake_model *model, const char *source, fake_code *code, builder *log);
/* With semicolons between. */
char *find_kernels(const char *text, unsigned quirks, builder *log);
cl_int resolve_symbols(const fake_model *model, const fake_code *code, builder *log);
bool is_object(const fake_code *code);
bool objects_lack(const char *ability);
cl_program new_program(cl_context context, const cl_device_id *devices, cl_uint count);
/* The first that it is built for, or NULL. */
cl_device_id built_device(cl_program program);
cl_uint kernel_count(cl_program program);
/* As its queries tell. */
cl_uint listed_kernel_count(cl_program program);
char *binary_encode(const fake_model *model, const fake_code *code, size_t *size);
bool binary_decode(const fake_model *model, const char *binary, size_t size, fake_code *code);

void add_device_calls(void);
void add_context_calls(void);
void add_program_calls(void);
void add_link_calls(void);
void add_kernel_calls(void);
void add_queue_calls(void);

#endif
