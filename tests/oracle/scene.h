/* A scene is all that a build depends on: files, the working directory and the request. Scenes are
 * values, whose text lasts until the test ends. */
#ifndef ORACLE_SCENE_H
#define ORACLE_SCENE_H

#include "support/support.h"

#define MAIN_NAME "main.inc"
#define PART_NAME "lib/part.inc"
#define PART_HEADER_NAME "lib/own.h"

/* There are two copies of a project, which differ. Each has the same folders, and each folder may
 * have any of the headers a.h, b.h and so on. */
enum { PROJECTS = 2, FOLDERS = 4, HEADERS = 6, MOST_DEFINES = 20, MOST_INCLUDE_DIRS = 5 };

/* A round uses only some of these, so that none hides the rest by failing every program. */
typedef enum feature {
    CHARACTERS = 1,
    ESCAPES = 2,
    BUILT_IN_NAMES = 4,
    INCLUDE_LEVEL = 8,
    MACRO_INCLUDES = 16,
    INCLUDE_NEXT = 32,
    ABSOLUTE_PATHS = 64,
    MISTAKES = 128,
    UNKNOWABLE_INCLUDES = 256,
    LINKED_PART = 512 /* a plan asks for it */
} feature;

typedef struct generator {
    test_random random;
    unsigned features;
    unsigned observations; /* made so far; each has its own number */
} generator;

/* Where a setting is given, in the order in which defines apply. */
typedef enum layer { IN_HANDLE, IN_REQUEST, IN_OPTIONS, IN_ENVIRONMENT, LAYERS } layer;

typedef struct define {
    layer layer;
    const char *name;    /* with its parameters */
    const char *value;   /* what it should mean, as source text; NULL removes it */
    clkiln_define typed; /* how it is given in the handle or the request */
    const char *option;  /* how it is given in the other layers */
} define;

typedef struct include_dir {
    layer layer;
    const char *path;
} include_dir;

typedef struct project {
    const char *main;
    const char *part;                      /* linked with it, or NULL */
    const char *part_header;               /* which only the part includes */
    const char *headers[FOLDERS][HEADERS]; /* NULL: no such file */
} project;

typedef struct scene {
    project projects[PROJECTS];
    size_t project;        /* the one that is built */
    const char *directory; /* the working directory */
    const char *root;      /* may be NULL */
    const char *file;      /* NULL: the main text is given as a string */
    define defines[MOST_DEFINES];
    include_dir include_dirs[MOST_INCLUDE_DIRS]; /* in the order of search */
    size_t include_dir_count;
} scene;

/* Draw into variables, one statement each: C does not say in which order arguments are evaluated,
 * and a seed must mean the same under every compiler. */
#define BELOW(from, limit) random_below(&(from)->random, (limit))
#define ONE_IN(from, count) (BELOW(from, count) == 0)
#define PICK(from, array) ((array)[BELOW(from, COUNT(array))])

/* The files and the request are drawn apart, so that ranks can share a request and not files. */
scene random_scene(generator *files, generator *request);
/* One small change. */
scene edited_scene(const scene *before, generator *files, generator *request);
/* A change to the linked part alone: to its text, or else to its own header. */
scene with_edited_part(const scene *before, generator *files, bool edits_header);
/* A working directory in the other project, whose files are all new. Half of the time, so are
 * those of the one that is built. */
scene upheaval(const scene *before, generator *files);

/* Makes the disk and the working directory agree with the scene. */
void enter_scene(const scene *now);
/* The absolute path of the project that is built, from which relative names are taken. */
const char *project_path(const scene *now);
/* Prints each file, with its name before each line. */
void print_files(FILE *out, const scene *now);

#endif
