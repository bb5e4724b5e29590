/* A fake OpenCL driver, loaded through the real loader. It runs no kernel. "support/fake.h" wraps
 * what is described here.
 *
 * Variables are read at each call, and child processes inherit them:
 *
 *   FAKE_ICD_DEVICES    the models present, such as "nvidia,nvidia,pocl", up to 4 of each; "none";
 *                       or, for a new process, "no-platform". Default: one of each. All platforms
 *                       are always listed, in the order of models.c, with devices or without.
 *   FAKE_ICD_VERSION    the driver version. Binaries from another version or model are refused;
 *                       a damaged one aborts the process.
 *   FAKE_ICD_SMALL_MEMORY=1  devices have 2 GiB, not 64.
 *   FAKE_ICD_CPP=1      compiles run the real `cpp`, and a program's text is its output without
 *                       line markers. Otherwise each file that a quoted #include names is pasted
 *                       in once, and no macro or conditional is evaluated.
 *   FAKE_ICD_JOURNAL    a file that gets a line for each event, with tabs between the fields:
 *                       process id, event, model, options, text (newlines as FAKE_NEWLINE). The
 *                       events are "context", "compile" (as it starts), "link", "binary" (one was
 *                       read), "load" (one was offered) and "probe" (the work-group multiple was
 *                       read).
 *   FAKE_ICD_OBJECTS_LACK  "binary": a compiled object gives none; "load": that binary is refused;
 *                       "link": it loads, but cannot be linked.
 *   FAKE_ICD_OWN_CACHE  a folder for the own cache of NVIDIA, Intel's GPU driver and rusticl: a
 *                       source that one has built before gets an empty log.
 *   NEO_FP64_EMULATION  intel-gpu has doubles, and lists no extension for them.
 *   FAKE_ICD_EXCLUSIVE  a file to lock: while one process has a context, no other gets one.
 *   FAKE_ICD_FAIL       "clBuildProgram:2" fails the second such call in each process, and "any:7"
 *                       the seventh call, with CL_OUT_OF_RESOURCES or a code given after another
 *                       colon. 0 means every call. The count starts again when the value changes.
 *                       Retaining and releasing never fail.
 *   FAKE_ICD_ON_CONTEXT, FAKE_ICD_ON_COMPILE, FAKE_ICD_ON_LINK, FAKE_ICD_ON_BINARY,
 * FAKE_ICD_ON_LOAD actions for each such event, separated by semicolons.
 *
 * A source line "#pragma fake ACTION" acts on that compile alone. The actions:
 *
 *   fail                the call fails; on a load, the driver refuses its own binary
 *   crash, exit STATUS  the process ends, as by a wrong address or with that status
 *   hang, sleep MILLISECONDS, wait PATH (until it exists), touch PATH
 *   open PATH           the file stays open for writing, under the lowest free descriptor
 *   log TEXT            adds a line to the build log as it stands
 *   error TEXT, warning TEXT, note TEXT
 *                       in the source only: a diagnostic for that line and FAKE_COLUMN, in the
 *                       vendor's format. NVIDIA and Oclgrind ignore #line, except under `cpp`.
 *
 * The models:
 *
 *   amd (32 lanes), amd-cdna (64), nvidia, nvidia-pascal, intel-gpu, intel-cpu, arm, qualcomm,
 *   apple, apple-nvidia, pocl (on an AMD CPU), oclgrind, rusticl, rusticl-3.1, clover, unknown
 *
 * Copies of a model are alike, but each intel-gpu has a device id of its own.
 */
#ifndef FAKE_ICD_CONTROLS_H
#define FAKE_ICD_CONTROLS_H

enum { FAKE_NEWLINE = '\x1e', FAKE_COLUMN = 9 };

/* A source that holds this name fails to link, in the way of each driver. */
#define FAKE_UNDEFINED "fake_undefined_function"

/* Queries of its own, which never fail and are not counted. */
enum {
    /* clGetPlatformInfo, size_t, for this process */
    FAKE_PLATFORM_LIVE_OBJECTS = 0x7f00,
    FAKE_PLATFORM_FAILED_CALLS, /* through FAKE_ICD_FAIL */
    /* clGetDeviceInfo, text */
    FAKE_DEVICE_MODEL,
    /* clGetProgramInfo, text; a binary carries both */
    FAKE_PROGRAM_TEXT,
    FAKE_PROGRAM_OPTIONS
};

#endif
