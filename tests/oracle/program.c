#include "oracle/program.h"

#include "oracle/defines.h"

/* Each letter is a variable, so a character constant that loses its quotes still compiles. */
static const char opening[] =
    "#ifndef MAIN_LEVEL\n#define MAIN_LEVEL 0\n#endif\n"
    "#define QUOTED(name) #name\n"
    "#define SEE(id, value) out[seen++ %% %d] = id * %lld + (unsigned)(value);\n"
    "#ifdef __CUDACC__\n"
    "#define BITS(real) __double_as_longlong(real)\n"
    "extern \"C\" __global__ void observe(long *out)\n"
    "#else\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define BITS(real) as_long((double)(real))\n"
    "%s\n"
    "#endif\n"
    "{\n"
    "int seen = %s, n = 1, t = 2, N = 3;\n";

#define KERNEL_HEAD "kernel void observe(global long *out)"
#define PART_HEAD "void observe_more(global long *out, int before)"

/* An assertion spells out its file's name, which #line makes the same everywhere. */
static const char closing[] = "#line 1 \"closing\"\n"
                              "#ifdef assert\nassert(out[seen]++ > 0);\n#endif\n"
                              "}\n";

const char *header_name(size_t header)
{
    return format("%c.h", (int)('a' + header));
}

bool is_optional(size_t header)
{
    return header % 2 == 1;
}

static const char *in_delimiters(generator *from, const char *name)
{
    return ONE_IN(from, 3) ? format("<%s>", name) : format("\"%s\"", name);
}

static const char *random_name(generator *from, size_t header)
{
    static const char *const ways[] = {"", "", "", "", "./", "../inc/"};
    return format("%s%s", PICK(from, ways), header_name(header));
}

/* A macro that could be one of several bracketed names makes the build uncacheable, so that is kept
 * rare. */
const char *random_macro_spelling(generator *from, size_t header)
{
    if (from->features & UNKNOWABLE_INCLUDES)
        return in_delimiters(from, random_name(from, header));
    return header == 0 ? "<a.h>" : format("\"%s\"", random_name(from, header));
}

static const char *see(generator *from, const char *value)
{
    return format("SEE(%u, %s)\n", ++from->observations, value);
}

/* Both branches have one number, so that the lists stay in step when they differ. */
static const char *see_whether(generator *from, const char *condition, const char *then)
{
    const unsigned id = ++from->observations;
    return format("#if %s\nSEE(%u, 1) // %s\n%s#else\nSEE(%u, 0) // %s\n#endif\n", condition, id,
                  condition, then, id, condition);
}

static const char *see_macro(generator *from, const macro *seen)
{
    const char *body = "";
    for (const char *const *use = seen->uses; *use; use++)
        body = format("%s%s", body, see(from, *use));
    return see_whether(from, format("defined(%s)", seen->name), body);
}

static const char *include_line(generator *from, const char *operand)
{
    static const char *const starts[] = {"#include ",   "#include ",       "#include ",
                                         " # include ", "#include /* */ ", "#inc\\\nlude "};
    return format("%s%s\n", PICK(from, starts), operand);
}

static const char *include_by_macro(generator *from, size_t header)
{
    const char *name = format("HEADER_%c", (int)('A' + header));
    if (ONE_IN(from, 3))
        return include_line(from, format("QUOTED(%s)", header_name(header)));
    const char *spelling = random_macro_spelling(from, header);
    return format("#ifndef %s\n#define %s %s\n#endif\n%s", name, name, spelling,
                  include_line(from, name));
}

static const char *ask_for(generator *from, size_t header, bool includes_it)
{
    static const char *const ways[] = {"", "", "", "", "", "lib/", "../lib/"};
    const char *name = format("%s%s", PICK(from, ways), header_name(header));
    const char *spelling = in_delimiters(from, name);
    const char *then = includes_it ? include_line(from, spelling) : "";
    return see_whether(from, format("__has_include(%s)", spelling), then);
}

static const char *include(generator *from, size_t header)
{
    if (is_optional(header))
        return ask_for(from, header, true);
    if (from->features & MACRO_INCLUDES && ONE_IN(from, 3))
        return include_by_macro(from, header);
    return include_line(from, in_delimiters(from, random_name(from, header)));
}

/* NVRTC has no __COUNTER__. */
static const char *see_position(generator *from)
{
    if (from->features & INCLUDE_LEVEL && ONE_IN(from, 2))
        return see(from, "__INCLUDE_LEVEL__ - MAIN_LEVEL");
    if (ONE_IN(from, 2))
        return format("#ifdef __COUNTER__\n%s#endif\n", see(from, "__COUNTER__"));
    return see(from, "__LINE__");
}

static const char *dead_text(generator *from)
{
    static const char *const texts[] = {
        "#if 0\n#include \"nowhere.h\"\n#error dead\n#endif\n",
        "#ifdef NEVER_DEFINED\n#include <a.h>\n#pragma once\n#endif\n",
        "/*\n#include \"a.h\"\n*/\n",
        "// \\\n#include \"a.h\"\n",
        "#line 700\n",
    };
    return PICK(from, texts);
}

/* `first` is the first header that it may include. */
static const char *statement(generator *from, size_t first)
{
    const size_t later = first < HEADERS ? first + BELOW(from, HEADERS - first) : HEADERS;
    const size_t integer = BELOW(from, INTEGER_MACROS);
    switch (BELOW(from, 9)) {
    case 0:
    case 1:
        return later < HEADERS ? include(from, later) : "";
    case 2:
        return ask_for(from, BELOW(from, HEADERS), false);
    case 3:
        return dead_text(from);
    case 4:
        return format("#undef I%zu\n#define I%zu %zu\n", integer, integer, BELOW(from, 200));
    case 5: {
        const char *then = later < HEADERS ? include(from, later) : "";
        return see_whether(from, format("I%zu > 50", integer), then);
    }
    default:
        return see_position(from);
    }
}

static const char *statements(generator *from, size_t first, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = format("%s%s", text, statement(from, first));
    return text;
}

/* Whether these are errors may depend on the defines and the files. */
static const char *mistake(generator *from)
{
    static const char *const mistakes[] = {"#include \"b.h\"\n", "#include <d.h>\n",
                                           "#ifndef I0\n#error no I0\n#endif\n", "n += I1;\n"};
    return PICK(from, mistakes);
}

static const char *random_function(generator *from, const char *head, const char *first_place,
                                   const char *ending)
{
    const char *text =
        format(opening, MOST_OBSERVATIONS - 1, (long long)OBSERVATION_UNIT, head, first_place);
    for (size_t i = 0; i < macro_count; i++)
        text = format("%s%s", text, see_macro(from, &macros[i]));
    for (size_t header = 0; header < HEADERS; header++) {
        text = format("%s%s", text, ask_for(from, header, false));
        text = format("%s%s", text, include(from, header));
        text = format("%s%s", text, statements(from, 0, 2));
    }
    if (from->features & UNKNOWABLE_INCLUDES)
        text = format("%s#define HAS_B __has_include(\"b.h\")\n%s", text,
                      see_whether(from, "HAS_B", ""));
    return format("%s%s%s%s", text, from->features & MISTAKES ? mistake(from) : "", ending,
                  closing);
}

const char *random_main(generator *from)
{
    return from->features & LINKED_PART ? random_function(from, PART_HEAD "; " KERNEL_HEAD, "0",
                                                          "observe_more(out, seen);\n")
                                        : random_function(from, KERNEL_HEAD, "0", "");
}

const char *random_part(generator *from)
{
    return random_function(from, PART_HEAD, "before", "#include \"own.h\"\n");
}

const char *random_part_header(generator *from)
{
    const char *text = see(from, "__LINE__");
    return format("%s%s", text, statements(from, 0, 2));
}

static const char *guarded(generator *from, size_t header, const char *text)
{
    switch (BELOW(from, 5)) {
    case 0:
    case 1:
        return format("#pragma once\n%s", text);
    case 2:
        return format("#ifndef GUARD_%zu\n#define GUARD_%zu\n%s#endif\n", header, header, text);
    default:
        return text;
    }
}

const char *random_header(generator *from, size_t header)
{
    const char *text = see(from, "__LINE__");
    text = format("%s%s", text, statements(from, header + 1, 1 + BELOW(from, 3)));
    if (from->features & INCLUDE_NEXT && ONE_IN(from, 3)) {
        const char *spelling = in_delimiters(from, header_name(header));
        text = format("%s%s", text,
                      see_whether(from, format("__has_include_next(%s)", spelling),
                                  format("#include_next %s\n", spelling)));
    }
    text = guarded(from, header, text);
    const int without_last_newline = (int)strlen(text) - 1;
    return ONE_IN(from, 5) ? format("%.*s", without_last_newline, text) : text;
}
