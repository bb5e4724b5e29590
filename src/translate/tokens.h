/* OpenCL C as tokens with matched brackets, and edits to them that keep every line number. */
#ifndef KILN_OPENCL_TOKENS_H
#define KILN_OPENCL_TOKENS_H

#include "source/lexer.h"

/* Goes before a name of the program's that C++ or CUDA has taken. */
#define KILN_CL_NAME_PREFIX "__kiln_name_"
#define KILN_CL_ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="

/* The lines that follow one #if, #elif or #else, up to the next of its kin. */
typedef struct kiln_cl_branch {
    const struct kiln_cl_branch *outer;
    bool is_first;
} kiln_cl_branch;

/* What a word stands for, by a #define or a typedef anywhere in the program. */
typedef enum kiln_cl_meaning {
    KILN_CL_ITSELF,
    KILN_CL_KERNEL,
    KILN_CL_LOCAL_TYPE,
    KILN_CL_LOCAL_POINTER_TYPE
} kiln_cl_meaning;

typedef struct kiln_cl_token {
    const char *text;  /* with continued lines joined */
    kiln_bytes source; /* as written */
    kiln_token_kind kind;
    unsigned section; /* tokens of one section have no #if, #else or #endif between them */
    unsigned ifs;     /* how many #if, #ifdef and #ifndef come before it */
    const kiln_cl_branch *branch;  /* NULL outside every #if */
    struct kiln_cl_token *partner; /* of a bracket that has one */
    struct kiln_cl_token *parent;  /* the opening bracket around it, or NULL */
    struct kiln_cl_token *run_end; /* the last of the words, numbers and (...) that start here */
    const char *macro; /* the name of the macro whose body this is in or ends, or NULL */
    bool in_macro;     /* or in a pragma */
    bool is_parameter; /* of that macro, so it means whatever is passed */
    kiln_cl_meaning meaning;
    bool opens_kernel_parameters;
    bool is_placed; /* a local type, in a place where it was dealt with */

    bool is_renamed; /* its text has a prefix that its source lacks */
    bool is_blanked;
    bool is_dropped;  /* blanked, with all that was added to it */
    unsigned closers; /* parentheses to close, after `after` */
    kiln_text before;
    kiln_text after;
} kiln_cl_token;

/* An empty KILN_TOKEN_END lies before and after the code, each macro's body and each pragma, so
 * every other token has two neighbours. */
typedef KILN_LIST(kiln_cl_token) kiln_cl_tokens;

typedef struct kiln_cl_source {
    kiln_cl_tokens code;
    kiln_cl_tokens directives; /* bodies of #define, and whole #pragma lines */
    kiln_cl_tokens heads;      /* of macros, from "define" on; and whole #if and #undef lines */
} kiln_cl_source;

/* `text` is decoded (see kiln_decode()). False if memory ran out. */
bool kiln_cl_read(kiln_arena *arena, kiln_bytes text, kiln_cl_source *source);
void kiln_cl_write(const kiln_cl_source *source, kiln_text *out);

/* `spellings` are separated by single spaces. */
bool kiln_cl_is(const kiln_cl_token *token, const char *spellings);
/* Whether this opens a pair of parentheses. */
bool kiln_cl_is_group(const kiln_cl_token *token);
/* Whether this is the brace before the members of a struct or union. It may be NULL. */
bool kiln_cl_opens_struct(const kiln_cl_token *open);
/* The last token of a word that may be pasted together with ##. */
kiln_cl_token *kiln_cl_word_end(kiln_cl_token *word);
/* The token after a type's word, and after its arguments if it is a macro. */
kiln_cl_token *kiln_cl_skip_word(kiln_cl_token *word);
bool kiln_cl_starts_pointer(const kiln_cl_token *at);

/* Whether this is a word that can be part of a declaration's type or name. */
bool kiln_cl_is_name(const kiln_cl_token *word);
kiln_cl_token *kiln_cl_skip_attributes(kiln_cl_token *at);
/* The next token, or the one after the ")" if `at` opens a pair of parentheses. */
kiln_cl_token *kiln_cl_skip_group(kiln_cl_token *at);
/* The token before `at`; if that ends (...), the one before those. */
kiln_cl_token *kiln_cl_previous_word(kiln_cl_token *at);
/* The first token of the function's name, if `open` starts the parameters of one; or NULL. */
kiln_cl_token *kiln_cl_function_name(kiln_cl_token *open);

/* The tokens from `first` to `last`, on one line. */
const char *kiln_cl_spell(kiln_arena *arena, const kiln_cl_token *first, const kiln_cl_token *last);

/* Makes the tokens from `first` to `last` the arguments of a macro. */
void kiln_cl_wrap(const char *macro, kiln_cl_token *first, kiln_cl_token *last);

void kiln_cl_rename(kiln_arena *arena, kiln_cl_token *word);
/* Makes the compile fail here, unless an #if skips it. The message starts with `construct`. */
void kiln_cl_refuse(kiln_cl_token *at, const char *construct);

#endif
