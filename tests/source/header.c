/* Random headers. Each call that draws a number has a statement to itself, so that a seed means the
 * same under every compiler. */
#include "source/tree.h"

const char *pick_from(test_random *random, const char *const *choices, size_t count)
{
    return choices[random_below(random, count)];
}

typedef struct draft {
    const char *text;
} draft;

static void add(draft *out, const char *text)
{
    out->text = format("%s%s", out->text, text);
}

static bool one_in(test_random *random, size_t count)
{
    return random_below(random, count) == 0;
}

static const char *random_name(test_random *random)
{
    const char *folder = one_in(random, 2) ? ""
                                           : PICK(random, "a/", "b/", "s/", "../", "../", "../b/",
                                                  "./", "link/", "link/../", "a/../", "a//s/");
    /* Windows drops "a/.." without looking for "a", but `cpp` may be a Linux program. */
    if (strstr(folder, "/..") && drops_dots_unseen())
        folder = "./";
    return format("%s%s", folder, PICK(random, "x.h", "y.h", "z.h"));
}

static const char *random_spelling(test_random *random)
{
    if (one_in(random, 8))
        return "<" SEARCHED_NAME ">";
    const char *name = random_name(random);
    return one_in(random, 4) ? format("<%s>", name) : format("\"%s\"", name);
}

static void add_directive(draft *out, test_random *random, const char *keyword, const char *rest)
{
    add(out, PICK(random, "#", "#", "#", " \t# ", "%:", "/* a\n b */#", "#/* \" */", "#\\\n"));
    add(out, keyword);
    add(out, PICK(random, " ", " ", "\t", " /* #include \"z.h\"\n */ ", " \\\n"));
    add(out, rest);
    add(out, PICK(random, "\n", "\n", " // it's \\\n#include \"y.h\"\n", " /* \n */\n"));
}

/* Most includes are asked about first, or nearly every tree would lack a file. */
static void add_include(draft *out, test_random *random, const char *suffix, const char *operand)
{
    const bool asks = !one_in(random, 12);
    if (asks)
        add_directive(out, random, "if", format("__has_include%s(%s)", suffix, operand));
    else if (strchr("<\"", *operand))
        /* GCC passes over a missing file if __has_include has asked for the same spelling. */
        operand = format("%c././%s", *operand, operand + 1);
    add_directive(out, random, format("include%s", suffix), operand);
    if (asks)
        add(out, "#else\nmissing\n#endif\n");
}

static void add_macro_include(draft *out, test_random *random)
{
    const char *macro = PICK(random, "FIRST", "SECOND");
    add(out, format("#ifdef %s\n", macro));
    add_directive(out, random, "include",
                  PICK(random, macro, macro, format("SAME(%s)", macro), "QUOTE(FOLDER/STEM.h)",
                       "QUOTE(JOIN(STEM, ).h)"));
    add(out, "#endif\n");
}

static void add_definition(draft *out, test_random *random)
{
    const char *macro = PICK(random, "FIRST", "SECOND", "FOLDER", "STEM");
    const char *value = strcmp(macro, "FOLDER") == 0 ? PICK(random, "a", "b", ".", "link")
                        : strcmp(macro, "STEM") == 0 ? PICK(random, "x", "y", "z")
                        : one_in(random, 8)          ? random_spelling(random)
                                            : PICK(random, "\"x.h\"", "\"y.h\"", "\"a/z.h\"");
    add(out, format("#undef %s\n", macro));
    add_directive(out, random, "define", format("%s %s", macro, value));
}

static void add_decoy(draft *out, test_random *random)
{
    add(out,
        PICK(random, "/*\n#include \"x.h\"\n*/\n", "\"/*\" '\"'\n", "// /*\n",
             "word /*\n*/ #include \"y.h\"\n", "#if 0\n#include \"nowhere.h\"\nit's\n#endif\n",
             "/\\\n*\n#include \"z.h\"\n*\\\n/\n", "\"\\\"\\\n#include <x.h>\"\n", "__LINE__\n"));
}

static void add_statement(draft *out, tree *owner, file_role role)
{
    test_random *random = &owner->random;
    const bool is_conditional = one_in(random, 4);
    if (is_conditional)
        add_directive(out, random, "if", PICK(random, "FLAG", "!FLAG", "0"));
    const size_t kind = random_below(random, 12);
    if (kind < 5)
        add_include(out, random,
                    role != ANY_HEADER && kind < (role == MAIN_FILE ? 1U : 4U) ? "_next" : "",
                    random_spelling(random));
    else if (kind < 7)
        add_macro_include(out, random);
    else if (kind < 9)
        add_definition(out, random);
    else if (kind == 9 && one_in(random, 8))
        add_include(out, random, "", "QUOTE(FOLDER/STEM.h)");
    else
        add_decoy(out, random);
    add(out, format("%smark_%u __LINE__\n", is_conditional ? "#endif\n" : "", ++owner->serial));
}

/* Every header has some guard, so that cycles end. Returns what closes it. */
static const char *open_guard(draft *out, tree *owner)
{
    const unsigned id = ++owner->serial;
    switch (random_below(&owner->random, 3)) {
    case 0:
        add_directive(out, &owner->random, "pragma", "once");
        return "";
    case 1:
        add(out, format("#ifndef G%u\n#define G%u\n", id, id));
        return "#endif\n";
    default:
        add(out, format("#ifndef TWICE%u\n#ifdef G%u\n#define TWICE%u\n#endif\n#define G%u\n", id,
                        id, id, id));
        return "#endif";
    }
}

/* With a byte order mark, other line ends, and lines continued anywhere. */
static const char *as_saved(test_random *random, const char *text)
{
    char *saved = keep(calloc(strlen(text) + 1, sizeof "\\\r\n" + 1));
    char *out = saved;
    const char *line_end = PICK(random, "\n", "\n", "\r\n");
    const bool is_chopped = one_in(random, 4);
    out += sprintf(out, "%s", one_in(random, 5) ? "\xef\xbb\xbf" : "");
    for (const char *at = text; *at; at++) {
        if (is_chopped && *at != '\n' && one_in(random, 20))
            out += sprintf(out, "\\%s", line_end);
        out += sprintf(out, "%s", *at == '\n' ? line_end : (char[]){*at, '\0'});
    }
    return saved;
}

const char *random_header(tree *owner, file_role role)
{
    const bool is_main = role == MAIN_FILE;
    draft *out = &(draft){""};
    if (is_main)
        add(out, "#define SAME(x) x\n#define QUOTED(...) #__VA_ARGS__\n#define QUOTE(x) QUOTED(x)\n"
                 "#define JOINED(x, y) x##y\n#define JOIN(x, y) JOINED(x, y)\n#define FOLDER a\n"
                 "#define STEM x\n");
    const char *closing = is_main ? "" : open_guard(out, owner);
    for (size_t left = (is_main ? 6 : 1) + random_below(&owner->random, 4); left > 0; left--)
        add_statement(out, owner, role);
    add(out, closing);
    return as_saved(&owner->random, out->text);
}
