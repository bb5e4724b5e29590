/* OpenCL C as tokens with matched brackets, and edits to them that keep every line number. */
#ifndef KILN_OPENCL_TOKENS_H
#define KILN_OPENCL_TOKENS_H

#include "source/lexer.h"

typedef struct kiln_cl_token {
    const char *text;  /* with continued lines joined */
    kiln_bytes source; /* as written */
    kiln_token_kind kind;
    unsigned section; /* tokens of one section have no #if, #else or #endif between them */
    unsigned ifs;     /* how many #if, #ifdef and #ifndef come before it */
    struct kiln_cl_token *partner; /* of a bracket that has one */
    struct kiln_cl_token *parent;  /* the opening bracket around it, or NULL */
    struct kiln_cl_token *run_end; /* the last of the words, numbers and (...) that start here */
    bool in_macro;
    bool is_parameter; /* of that macro, so it means whatever is passed */

    bool is_blanked;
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
} kiln_cl_source;

/* `text` is decoded (see kiln_decode()). False if memory ran out. */
bool kiln_cl_read(kiln_arena *arena, kiln_bytes text, kiln_cl_source *source);
void kiln_cl_write(const kiln_cl_source *source, kiln_text *out);

/* `spellings` are separated by single spaces. */
bool kiln_cl_is(const kiln_cl_token *token, const char *spellings);
/* Whether this opens a pair of parentheses. */
bool kiln_cl_is_group(const kiln_cl_token *token);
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

/* The tokens from `first` to `last`, on one line. */
const char *kiln_cl_spell(kiln_arena *arena, const kiln_cl_token *first, const kiln_cl_token *last);

/* Makes the tokens from `first` to `last` the arguments of a macro. */
void kiln_cl_wrap(const char *macro, kiln_cl_token *first, kiln_cl_token *last);

/* The rest rewrites declarations for the macros in cl/clkiln/opencl_as_cuda/keywords.h. */

/* Marks each `local`, and each word that may be a macro for it, whose declaration shows what it
 * means. Any other `local` will not compile. */
void kiln_cl_place_locals(kiln_arena *arena, kiln_cl_tokens *tokens);

/* Puts `kernel` before attributes, and declares each required size beside its kernel. */
void kiln_cl_respell_kernels(kiln_arena *arena, kiln_cl_tokens *tokens);

/* Whether the function so named has the word `kernel` itself, where no #if can take it away. */
bool kiln_cl_is_kernel(kiln_cl_token *name);

#endif
