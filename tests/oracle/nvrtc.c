/* On NVRTC, the outcome is the PTX, which needs no GPU. clkiln's comes from its dump. */
#include "oracle/compiler.h"

#include <clkiln/cuda.h>

#include <dlfcn.h>
#include <glob.h>

#define ARCH "compute_80"

enum { NVRTC_SUCCESS = 0, NVRTC_ERROR_COMPILATION = 6 };

static void *library;

typedef void any_function(void);

static any_function *find(const char *name)
{
    void *symbol = dlsym(library, name);
    assert_non_null(symbol);
    any_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `parameters` is a parenthesised list of types */
#define CALL(name, parameters, ...) ((int(*) parameters)find(name))(__VA_ARGS__)

/* `name` is "PTX" or "ProgramLog". */
static const char *output_of(void *program, const char *name)
{
    size_t size = 0;
    int code = CALL(format("nvrtcGet%sSize", name), (void *, size_t *), program, &size);
    assert_int_equal(code, NVRTC_SUCCESS);
    char *text = keep(malloc(size));
    code = CALL(format("nvrtcGet%s", name), (void *, char *), program, text);
    assert_int_equal(code, NVRTC_SUCCESS);
    return text;
}

static const char *build_bare(const bare_input *input, const char **log)
{
    const char *options[1 + COUNT(input->options)] = {"--gpu-architecture=" ARCH};
    memcpy(options + 1, input->options, sizeof input->options);
    void *program = NULL;
    int code = CALL("nvrtcCreateProgram",
                    (void **, const char *, const char *, int, const char **, const char **),
                    &program, input->source, NULL, 0, NULL, NULL);
    assert_int_equal(code, NVRTC_SUCCESS);
    code = CALL("nvrtcCompileProgram", (void *, int, const char **), program,
                1 + (int)input->option_count, options);
    assert_true(code == NVRTC_SUCCESS || code == NVRTC_ERROR_COMPILATION);
    *log = output_of(program, "ProgramLog");
    const char *outcome = code == NVRTC_SUCCESS ? output_of(program, "PTX") : DOES_NOT_COMPILE;
    assert_int_equal(CALL("nvrtcDestroyProgram", (void **), &program), NVRTC_SUCCESS);
    return outcome;
}

static void prepare(void)
{
    remove_tree(scratch_path("dump"));
    make_directory(scratch_path("dump"));
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    setenv("CLKILN_DUMP_DIR", scratch_path("dump"), 1);
}

static const char *dumped_ptx(void)
{
    glob_t found;
    if (glob(scratch_path("dump/*.ptx"), 0, NULL, &found) != 0)
        return DOES_NOT_COMPILE;
    assert_int_equal(found.gl_pathc, 1);
    const char *ptx = read_file(found.gl_pathv[0], NULL);
    globfree(&found);
    return ptx;
}

/* With no GPU, warming is the only single build. */
static const char *build(clkiln *kiln, const clkiln_request *request, clkiln_report **report)
{
    clkiln_warm(kiln, clkiln_cuda_arch_target(ARCH), request, report);
    return dumped_ptx();
}

static const char *take(clkiln_batch *batch, size_t index)
{
    assert_non_null(clkiln_batch_wait(batch, index));
    return dumped_ptx();
}

/* Looks where clkiln looks first, since both must use the same release. */
bool open_nvrtc(compiler *opened)
{
    const char *toolkit = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "/usr/local/cuda";
    glob_t found;
    const bool is_in_toolkit = glob(format("%s/lib*/libnvrtc.so*", toolkit), 0, NULL, &found) == 0;
    library = dlopen(is_in_toolkit ? found.gl_pathv[0] : "libnvrtc.so", RTLD_NOW);
    globfree(&found);
    *opened = (compiler){.keeps_single_quotes = true,
                         .target = clkiln_cuda_arch_target(ARCH),
                         .build_bare = build_bare,
                         .build = build,
                         .take = take,
                         .prepare = prepare};
    return library != NULL;
}
