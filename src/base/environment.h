/* Reads the environment variables. A handle does that once, when it opens. */
#ifndef KILN_ENVIRONMENT_H
#define KILN_ENVIRONMENT_H

#include "base/text.h"

/* A text setting with the variable that it came from, for messages. Both are NULL when unset. */
typedef struct kiln_setting {
    const char *value;
    const char *variable;
} kiln_setting;

typedef struct kiln_environment {
    kiln_setting file_path;
    kiln_setting dump_dir;
    kiln_setting build_options;
    kiln_setting platform;
    kiln_setting device;
    kiln_setting cache_dir;
    kiln_setting cache_path;
    kiln_setting comgr;
    kiln_setting ocloc;

    bool no_optimization;
    bool disable_fast_math;
    bool debug;
    bool verbose;
    bool dump_log;
    bool dump_files;
    bool force_cpu;
    bool force_wavefront64;
    bool no_cache;
    bool no_pch;
    bool warm;

    uint64_t cache_size; /* 0 when unset */
    int jobs;            /* 0 when unset; JOBS=0 gives CLKILN_NO_WORKERS */
    double timeout;      /* negative when unset; 0 is no limit */

    kiln_strings overrides; /* "NAME=value" for each of the above that is in force */

    const char *journal; /* the directory that `clkiln run` made, or NULL */

    /* Variables that are not clkiln's own. A string is NULL when unset or empty. */
    const char *cache_home; /* the directory for this user's caches */
    const char *temporary_dir;
    const char *cuda_home;         /* CUDA_HOME, else CUDA_PATH */
    const char *rocm_path;         /* ROCM_PATH */
    const char *conda_prefix;      /* CONDA_PREFIX */
    const char *library_path;      /* the directories that the user gives the system's loader */
    const char *pocl_cache_dir;    /* POCL_CACHE_DIR */
    const char *header_paths[2];   /* CPATH and C_INCLUDE_PATH */
    bool under_launcher;           /* started by mpirun, srun or the like */
    kiln_strings driver_variables; /* see kiln_common_variables() */
    kiln_strings neo_variables;    /* see kiln_neo_variables() */
} kiln_environment;

/* `prefix` is the application's own, or NULL. `ignored` holds clkiln_ignore values. */
bool kiln_environment_read(kiln_environment *environment, kiln_arena *arena, const char *prefix,
                           uint64_t ignored, clkiln_error *error);

#endif
