/* Scenes about sources, options and calls to build. */
#include "transcript.h"

#include <stdlib.h>
#include <string.h>

/* Its kernels are in neither alphabetical nor reverse order. */
static const char rich_source[] =
    "#warning \"the log is not empty\"\n"
    "typedef struct { int a; float b; } pair;\n"
    "kernel __attribute__((reqd_work_group_size(4, 2, 1))) __attribute__((vec_type_hint(float4)))\n"
    "void middle(global const volatile float4 *restrict in, constant uint *table, local int "
    "*work,\n"
    "            pair given, global pair *out) {\n"
    "  local int tile[64]; int own[32];\n"
    "  for (int i = 0; i < 32; i++) own[i] = table[i];\n"
    "  tile[get_local_id(0)] = work[0] + own[given.a]; barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out->b = in->x + tile[given.a]; }\n"
    "#ifndef ALL_HAVE_ARGUMENTS\n"
    "kernel __attribute__((work_group_size_hint(8, 1, 1))) void zero(void) {}\n"
    "#endif\n"
    "kernel void k(global long *out) { out[0] = 7; out[1] = __LINE__; }\n";

static void show_and_release(cl_program program)
{
    show_state(program);
    run(program, "k");
    release(program);
}

static void show_rich(const char *options)
{
    cl_program program = create(rich_source);
    show_all(program);
    BUILD(program, .options = options);
    show_all(program);
    show_and_release(program);
}

/* PoCL gives argument info for the first, and none for the second. */
static void queries(void)
{
    show_rich(NULL);
    show_rich("");
}

/* With a kernel that has no argument, NVIDIA's assembler may reject its own compiler's output. */
static void argument_info(void)
{
    show_rich("-cl-kernel-arg-info -DALL_HAVE_ARGUMENTS");
}

static void failures(void)
{
    static const char fixable[] = "kernel void k(global long *out) { *out = VALUE; }\n";
    show_and_release(
        create_built("long f(void);\nkernel void k(global long *o) { *o = f(); }", ""));
    cl_program program = create(fixable);
    BUILD(program, .has_callback = true);
    show_all(program);
    BUILD(program, .options = "-DVALUE=2");
    show_and_release(program);
    show_and_release(create_built(fixable, "-DVALUE=2"));
    show_and_release(create_built("#warning \"this counts\"\n" SMALL_SOURCE, "-Werror"));
    show_and_release(create_built("#include \"missing.h\"\n" SMALL_SOURCE, ""));
}

/* Each call is made on a new program and on a built one. */
static void bad_calls(void)
{
    const build_call calls[] = {{.options = "-no-such-option", .has_callback = true},
                                {.options = "-cl-std=CL9.9"},
                                {.options = "-DVALUE=(", .has_callback = true},
                                {.device_count = 1, .has_callback = true},
                                {.devices = here.devices, .has_callback = true},
                                {.options = "-no-such-option", .only_compiles = true}};
    for (size_t i = 0; i < 2 * COUNT(calls); i++) {
        build_call call = calls[i / 2];
        call.program = i % 2 ? create_built(SMALL_SOURCE, "-DVALUE=3") : create(SMALL_SOURCE);
        build_as(call);
        show_and_release(call.program);
    }
    cl_program program = create_built(SMALL_SOURCE, "-DVALUE=3");
    say("data without a callback: %d", clBuildProgram(program, 0, NULL, "", NULL, &program));
    say("no program: %d", clBuildProgram(NULL, 0, NULL, "", NULL, NULL));
    create_kernel(program, "absent");
    create_kernel(program, NULL);
    cl_kernel kernel = NULL;
    say("no room for kernels: %d", clCreateKernelsInProgram(program, 0, &kernel, NULL));
    say("no list and no count: %d", clCreateKernelsInProgram(program, 0, NULL, NULL));
    show_and_release(program);
}

static void run_k(cl_program program)
{
    show_state(program);
    run(program, "k");
}

static void callbacks(void)
{
    const char *const options[] = {NULL, "", "  -D VALUE=4   -w "};
    for (cl_uint i = 0; i < 2 * COUNT(options); i++) {
        cl_program program = create(SMALL_SOURCE);
        BUILD(program, options[i / 2], i % 2 ? here.devices : NULL, i % 2, .has_callback = true,
              .in_callback = i % 2 ? run_k : NULL);
        show_and_release(program);
    }
}

static void build_strings(cl_uint count, const char **strings, const size_t *lengths)
{
    cl_int code = 1;
    cl_program program = clCreateProgramWithSource(here.context, count, strings, lengths, &code);
    say("create from %u strings: %d", count, code);
    if (!program)
        return;
    BUILD(program, .options = "");
    show_program(program);
    show_and_release(program);
}

static void strings(void)
{
    const char *parts[] = {"kernel void k(global long *out) { *out = 1", "23456", "7; }"};
    const size_t first = strlen(parts[0]);
    build_strings(3, parts, NULL);
    build_strings(3, parts, (size_t[]){0, 2, 0});
    build_strings(3, parts, (size_t[]){first, 3, sizeof "7; }"});
    /* Drivers disagree on what follows a NUL, and these must not share an entry. */
    build_strings(3, parts, (size_t[]){first + 1, 3, 0});
    const char *ended[] = {SMALL_SOURCE, "kernel void later(void) {}"};
    build_strings(2, ended, (size_t[]){sizeof SMALL_SOURCE, 0});
    build_strings(1, ended, (size_t[]){sizeof SMALL_SOURCE});
    build_strings(0, parts, NULL);
}

static void no_kernels(void)
{
    const char *const sources[] = {"int twice(int x) { return 2 * x; }\n", "\n", ""};
    /* rusticl has no binary for the last, so that could not hit. */
    for (size_t i = 0; i < COUNT(sources) - platform_is("rusticl"); i++) {
        cl_program program =
            clCreateProgramWithSource(here.context, 1, (const char *[]){sources[i]}, NULL, NULL);
        if (program && BUILD(program, .options = "") == CL_SUCCESS)
            show_all(program);
        if (program)
            show_and_release(program);
    }
}

static void rebuilds(void)
{
    cl_program program = create(SMALL_SOURCE);
    const char *const options[] = {"-DVALUE=5", "-DVALUE=5", "-DVALUE=6", NULL, "-DVALUE=5"};
    for (size_t i = 0; i < COUNT(options); i++) {
        BUILD(program, .options = options[i]);
        run_k(program);
    }
    release(program);
    /* This time each of its builds can hit. */
    release(create_built(SMALL_SOURCE, "-DVALUE=6"));
    program = create_built(SMALL_SOURCE, "-DVALUE=5");
    BUILD(program, .options = "-DVALUE=6");
    show_and_release(program);
}

static void rebuilds_with_kernels(void)
{
    for (int i = 0; i < 3; i++) {
        cl_program program = create_built(SMALL_SOURCE, "-DVALUE=5");
        cl_kernel kernel = create_kernel(program, "k");
        const cl_int code =
            BUILD(program, .options = "-DVALUE=6", .has_callback = i == 1, .only_compiles = i == 2);
        show_state(program);
        /* Some drivers allow it, against the standard. The layer then stops counting the kernel. */
        if (code != CL_SUCCESS)
            show_references(program, kernel);
        say("release the kernel: %d", clReleaseKernel(kernel));
        BUILD(program, .options = "-DVALUE=7");
        show_and_release(program);
    }
}

static void build_again(cl_program program)
{
    BUILD(program, .options = "-DVALUE=9");
}

static void build_a_twin(cl_program program)
{
    (void)program;
    show_and_release(create_built(SMALL_SOURCE, "-DVALUE=8"));
}

static void builds_in_callbacks(void)
{
    void (*const actions[])(cl_program) = {build_a_twin, build_again};
    for (size_t i = 0; i < COUNT(actions); i++) {
        cl_program program = create(SMALL_SOURCE);
        BUILD(program, .options = "-DVALUE=8", .has_callback = true, .in_callback = actions[i]);
        show_and_release(program);
    }
}

static void show_link(cl_uint count, const cl_program *inputs, const char *options)
{
    cl_int code = 1;
    cl_program linked =
        clLinkProgram(here.context, 0, NULL, options, count, inputs, NULL, NULL, &code);
    say("link: %d", code);
    if (linked)
        show_and_release(linked);
}

static void linking(void)
{
    cl_program header = create_built("long f(void);\n", "");
    cl_program parts[] = {create("#include \"f.h\"\nkernel void k(global long *o) { *o = f(); }\n"),
                          create("long f(void) { return 10; }\n")};
    say("compile: %d",
        clCompileProgram(parts[0], 0, NULL, "", 1, &header, (const char *[]){"f.h"}, NULL, NULL));
    BUILD(parts[1], .only_compiles = true, .has_callback = true);
    show_state(parts[0]);
    show_link(2, parts, "");
    cl_program whole = create_built(SMALL_SOURCE, "-DVALUE=11");
    /* NVIDIA's driver aborts when an input is an executable. */
    if (!platform_is("NVIDIA"))
        show_link(1, &whole, "");
    BUILD(whole, .options = "-DVALUE=12", .only_compiles = true);
    show_state(whole);
    show_link(1, &whole, "");
    BUILD(whole, .options = "-DVALUE=11");
    show_and_release(whole);
    release(parts[0]);
    release(parts[1]);
    release(header);
}

/* The arguments are a source, its options and the kernel to run. */
static void given_source(void)
{
    cl_program program = create(scene_arguments[0]);
    const cl_int code = BUILD(program, .options = scene_arguments[1]);
    show_log(program, chosen_device);
    if (code == CL_SUCCESS)
        run(program, scene_arguments[2]);
    release(program);
}

const scene build_scenes[] = {{"queries", queries},
                              {"argument_info", argument_info},
                              {"failures", failures},
                              {"bad_calls", bad_calls},
                              {"callbacks", callbacks},
                              {"strings", strings},
                              {"no_kernels", no_kernels},
                              {"rebuilds", rebuilds},
                              {"rebuilds_with_kernels", rebuilds_with_kernels},
                              {"builds_in_callbacks", builds_in_callbacks},
                              {"linking", linking},
                              {"given_source", given_source},
                              {0}};
