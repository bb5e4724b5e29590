#include "source/specs.h"

#include "os/real.h"
#include "os/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPECS = 10000 };

static const struct {
    const char *name;
    int bits;
    double overflow; /* of a floating-point type: the least number that rounds to infinity */
} types[] = {[CLKILN_SPEC_TEXT] = {"of a type that clkiln cannot set", 0, 0},
             [CLKILN_SPEC_BOOL] = {"a bool", 1, 0},
             [CLKILN_SPEC_INT8] = {"an 8-bit integer", 8, 0},
             [CLKILN_SPEC_INT16] = {"a 16-bit integer", 16, 0},
             [CLKILN_SPEC_INT32] = {"a 32-bit integer", 32, 0},
             [CLKILN_SPEC_INT64] = {"a 64-bit integer", 64, 0},
             [CLKILN_SPEC_HALF] = {"a half", 16, 0x1.ffep15},
             [CLKILN_SPEC_FLOAT] = {"a float", 32, 0x1.ffffffp127},
             [CLKILN_SPEC_DOUBLE] = {"a double", 64, INFINITY}};

static bool is_real(clkiln_spec_type type)
{
    return type >= CLKILN_SPEC_HALF;
}

/* A value in another member than its type's would count as 0. */
static bool has_right_member(const clkiln_spec *spec)
{
    if (spec->type == CLKILN_SPEC_TEXT)
        return spec->text && !spec->integer && spec->real == 0;
    return !spec->text && (is_real(spec->type) ? !spec->integer : spec->real == 0);
}

static const char *text_of(const clkiln_spec *spec, kiln_arena *arena)
{
    if (spec->type == CLKILN_SPEC_TEXT)
        return kiln_copy(arena, spec->text);
    if (!is_real(spec->type))
        return kiln_format(arena, "%" PRId64, spec->integer);
    return isfinite(spec->real) ? kiln_real_literal(arena, spec->real, false)
                                : kiln_format(arena, "%f", spec->real);
}

static void insert(kiln_specs *specs, clkiln_spec spec, kiln_arena *arena)
{
    size_t place = specs->count;
    while (place > 0 && specs->items[place - 1].id >= spec.id)
        place--;
    if (place == specs->count || specs->items[place].id != spec.id) {
        if (!KILN_PUSH(arena, specs, spec))
            return;
        memmove(specs->items + place + 1, specs->items + place,
                (specs->count - 1 - place) * sizeof spec);
    }
    specs->items[place] = spec;
}

bool kiln_specs_take(kiln_specs *specs, const clkiln_spec *given, size_t count, kiln_arena *arena,
                     clkiln_error *error)
{
    if (count > MOST_SPECS)
        return kiln_fail(error, CLKILN_ERROR_LIMIT,
                         "a request can set %d specialization constants at most", MOST_SPECS);
    for (size_t i = 0; i < count; i++) {
        const clkiln_spec *spec = given ? &given[i] : NULL;
        if (!spec || (unsigned)spec->type >= KILN_COUNT(types) || !has_right_member(spec))
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "specs[%zu] must have a clkiln_spec_type, and a value in that type's "
                             "member alone",
                             i);
        insert(specs,
               (clkiln_spec){.id = spec->id, .type = spec->type, .text = text_of(spec, arena)},
               arena);
    }
    return kiln_arena_ok(arena, error);
}

/* The integers of a kernel have no sign, so both ranges fit. */
static bool read_integer(const char *text, int width, uint64_t *bits)
{
    const bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    const bool is_hex = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    char *end = NULL;
    errno = 0;
    const uint64_t size = strtoull(digits, &end, is_hex ? 16 : 10);
    const uint64_t mask = UINT64_MAX >> (64 - width);
    *bits = (is_negative ? 0 - size : size) & mask;
    return *digits >= '0' && *digits <= '9' && !*end && !errno &&
           size <= (is_negative ? mask / 2 + 1 : mask);
}

static bool read_bool(const char *text, uint64_t *bits)
{
    *bits = strcmp(text, "1") == 0 || kiln_equal_ignoring_case(text, "true");
    return *bits || strcmp(text, "0") == 0 || kiln_equal_ignoring_case(text, "false");
}

/* It rounds to the nearest, and a tie to even. */
static uint64_t half_bits(double value)
{
    enum { LOWEST_EXPONENT = -13, FRACTION_BITS = 10 };
    const uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = LOWEST_EXPONENT;
    if (fabs(value) >= ldexp(0.5, LOWEST_EXPONENT))
        (void)frexp(value, &exponent);
    const double exact = ldexp(fabs(value), FRACTION_BITS + 1 - exponent);
    const uint64_t whole = (uint64_t)exact;
    const double rest = exact - (double)whole;
    return sign | (((uint64_t)(exponent - LOWEST_EXPONENT) << FRACTION_BITS) + whole +
                   (rest > 0.5 || (rest == 0.5 && whole % 2)));
}

static uint64_t real_bits(double value, clkiln_spec_type type)
{
    if (type == CLKILN_SPEC_HALF)
        return half_bits(value);
    const union {
        double value;
        uint64_t bits;
    } wide = {value};
    const union {
        float value;
        uint32_t bits;
    } single = {type == CLKILN_SPEC_FLOAT ? (float)value : 0};
    return type == CLKILN_SPEC_FLOAT ? single.bits : wide.bits;
}

/* As in C, a number may end with an f. */
static bool read_real(const char *text, clkiln_spec_type type, uint64_t *bits, bool *lacks_memory)
{
    const char *end = NULL;
    double value = 0;
    errno = 0;
    *lacks_memory = !kiln_read_real(text, &value, &end);
    if (*lacks_memory)
        return false;
    const bool overflows = isinf(value) ? errno == ERANGE : fabs(value) >= types[type].overflow;
    *bits = overflows ? 0 : real_bits(value, type);
    return !overflows && end != text && (!*end || strcmp(end, "f") == 0);
}

static bool set(kiln_spirv_constant *constant, const clkiln_spec *spec, const char *name,
                clkiln_error *error)
{
    const clkiln_spec_type type = constant->type;
    if (type == CLKILN_SPEC_TEXT || (spec->type != CLKILN_SPEC_TEXT && spec->type != type))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "specialization constant %" PRIu32 " of %s is %s%s%s", spec->id, name,
                         types[type].name, type ? ", not " : "",
                         type ? types[spec->type].name : "");
    uint64_t bits = 0;
    bool lacks_memory = false;
    const bool is_read = type == CLKILN_SPEC_BOOL ? read_bool(spec->text, &bits)
                         : is_real(type) ? read_real(spec->text, type, &bits, &lacks_memory)
                                         : read_integer(spec->text, types[type].bits, &bits);
    if (lacks_memory)
        return kiln_fail_memory(error);
    if (!is_read)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "specialization constant %" PRIu32 " of %s is %s, and cannot be \"%.64s\"",
                         spec->id, name, types[type].name, spec->text);
    kiln_spirv_set(constant, bits);
    return true;
}

static int compare_ids(const void *id, const void *spec)
{
    const uint32_t wanted = *(const uint32_t *)id, found = ((const clkiln_spec *)spec)->id;
    return (wanted > found) - (wanted < found);
}

bool kiln_specs_apply(const kiln_specs *specs, kiln_spirv *module, const char *name,
                      clkiln_error *error)
{
    if (!specs->count)
        return true;
    bool ok = true;
    for (size_t i = 0; ok && i < module->constants.count; i++) {
        kiln_spirv_constant *constant = &module->constants.items[i];
        const clkiln_spec *spec =
            bsearch(&constant->id, specs->items, specs->count, sizeof *spec, compare_ids);
        ok = !spec || set(constant, spec, name, error);
    }
    return ok;
}

const char *kiln_spirv_listing(kiln_bytes bytes, kiln_arena *arena)
{
    kiln_spirv module;
    if (kiln_spirv_read(&module, bytes, arena))
        return "";
    kiln_text text = {.arena = arena};
    kiln_text_format(&text, "; SPIR-V 1.%d, with %d-bit addresses\n", module.version / 10 % 10,
                     module.address_bits);
    for (size_t i = 0; i < module.kernels.count; i++)
        kiln_text_format(&text, "; kernel %s\n", module.kernels.items[i]);
    for (size_t i = 0; i < module.constants.count; i++) {
        const kiln_spirv_constant *constant = &module.constants.items[i];
        kiln_text_format(&text, "; constant %" PRIu32 ", %s, is 0x%" PRIx64 "\n", constant->id,
                         types[constant->type].name, kiln_spirv_get(constant));
    }
    return kiln_text_bytes(&text).data;
}
