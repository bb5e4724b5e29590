/* All the ways through a pattern are followed at once, so nothing backtracks. */
#include "os/text.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

typedef struct place {
    uint8_t offset; /* in the pattern */
    uint8_t depth;  /* the groups around it; outside them, | and ) stand for themselves */
} place;

typedef struct places {
    size_t count;
    place items[KILN_LONGEST_PATTERN + 1];
} places;

/* The reading of one byte of the text, or of its NUL. */
typedef struct step {
    const char *pattern;
    unsigned char byte;
    uint64_t visited[(KILN_LONGEST_PATTERN + 1) / 64];
    places *next;
    size_t last_star; /* the offset of the furthest * reached outside groups, or 0 */
    bool is_match;
} step;

static bool opens_group(const char *at)
{
    return (*at == '@' || *at == '?') && at[1] == '(';
}

static const char *after_class(const char *at)
{
    return strchr(at + 2, ']') + 1;
}

static bool is_in_class(const char *at, const char *after, unsigned char byte)
{
    for (at++; at < after - 1; at++) {
        const unsigned char lowest = (unsigned char)*at;
        if (at[1] == '-' && at + 2 < after - 1)
            at += 2;
        if (byte >= lowest && byte <= (unsigned char)*at)
            return true;
    }
    return false;
}

/* The | or ) that ends the alternative which `at` is in. */
static const char *end_of_alternative(const char *at)
{
    for (size_t depth = 0;; at++) {
        if (*at == '[')
            at = after_class(at) - 1;
        else if (opens_group(at))
            depth++;
        else if ((*at == '|' && !depth) || (*at == ')' && !depth--))
            return at;
    }
}

static const char *after_group(const char *at)
{
    while (*at == '|')
        at = end_of_alternative(at + 1);
    return at + 1;
}

static bool is_first_visit(step *now, const char *at)
{
    const size_t offset = (size_t)(at - now->pattern);
    const uint64_t before = now->visited[offset / 64];
    now->visited[offset / 64] |= UINT64_C(1) << offset % 64;
    return now->visited[offset / 64] != before;
}

static void go_on_from(step *now, const char *at, size_t depth)
{
    now->next->items[now->next->count++] = (place){(uint8_t)(at - now->pattern), (uint8_t)depth};
}

static void take_star(step *now, const char *at, size_t depth)
{
    go_on_from(now, at, depth);
    if (!depth && (size_t)(at - now->pattern) > now->last_star)
        now->last_star = (size_t)(at - now->pattern);
    now->is_match |= !depth && !at[1];
}

static void take_byte(step *now, const char *at, size_t depth)
{
    const char *after = *at == '[' ? after_class(at) : at + 1;
    if (!*at)
        now->is_match |= !now->byte;
    else if (*at == '[' ? is_in_class(at, after, now->byte) : (unsigned char)*at == now->byte)
        go_on_from(now, after, depth);
}

/* It recurses only as deep as the pattern's groups nest. Returns where the way leaves its group, if
 * it does so without a byte, or else NULL. */
static const char *follow(step *now, const char *at, size_t depth);

static const char *follow_group(step *now, const char *group, size_t depth)
{
    bool can_be_empty = *group == '?';
    const char *at = group + 1;
    do {
        can_be_empty |= follow(now, at + 1, depth + 1) != NULL;
        at = end_of_alternative(at + 1);
    } while (*at == '|');
    return can_be_empty ? at + 1 : NULL;
}

static const char *follow(step *now, const char *at, size_t depth)
{
    while (at && is_first_visit(now, at)) {
        if (*at == '*') {
            take_star(now, at++, depth);
        } else if (opens_group(at)) {
            at = follow_group(now, at, depth);
        } else if (depth && (*at == '|' || *at == ')')) {
            return at;
        } else {
            take_byte(now, at, depth);
            break;
        }
    }
    return NULL;
}

static void follow_place(step *now, place from)
{
    const char *at = now->pattern + from.offset;
    for (size_t depth = from.depth; (at = follow(now, at, depth)); depth--)
        at = after_group(at);
}

/* Every way from before a * outside groups leads through it, and so can match nothing more. */
static void drop_before(places *ways, size_t offset)
{
    size_t kept = 0;
    for (size_t i = 0; i < ways->count; i++)
        if (ways->items[i].offset >= offset)
            ways->items[kept++] = ways->items[i];
    ways->count = kept;
}

static bool is_plain(char byte)
{
    return byte && byte != '*' && byte != '[' && byte != '@' && byte != '?' && byte != '|' &&
           byte != ')';
}

static size_t count_plain_matches(const char *at, const char *text)
{
    size_t count = 0;
    while (at[count] == text[count] && is_plain(at[count]))
        count++;
    return count;
}

/* While there is one way only, plain bytes need no steps. Returns NULL if that way ends. */
static const char *skip_ahead(const char *pattern, place *only, const char *text)
{
    const size_t count = count_plain_matches(pattern + only->offset, text);
    only->offset = (uint8_t)(only->offset + count);
    const char *at = pattern + only->offset;
    text += count;
    if (*at != '*' || !is_plain(at[1]))
        return is_plain(*at) ? NULL : text;
    at++;
    while ((text = strchr(text, *at)) && is_plain(at[count_plain_matches(at, text)]))
        text++;
    return text;
}

bool kiln_matches_pattern(const char *pattern, const char *text)
{
    assert(strlen(pattern) <= KILN_LONGEST_PATTERN);
    places both[2];
    places *ways = both;
    ways->count = 1;
    ways->items[0] = (place){0, 0};
    for (; ways->count; text++) {
        if (ways->count == 1 && !(text = skip_ahead(pattern, ways->items, text)))
            return false;
        step now = {
            .pattern = pattern, .byte = (unsigned char)*text, .next = both + (ways == both)};
        now.next->count = 0;
        for (size_t i = 0; i < ways->count; i++)
            follow_place(&now, ways->items[i]);
        if (now.is_match || !*text)
            return now.is_match;
        ways = now.next;
        drop_before(ways, now.last_star);
    }
    return false;
}
