#include "matrix.h"

#include "escape.h"
#include "json_file.h"
#include "specs.h"

#include <inttypes.h>

typedef struct choice {
    settings layer;
    const char *label;
} choice;

typedef struct axis {
    choice *choices;
    size_t count;
} axis;

/* Returns a label such as "FAST,TILE=16,!DEBUG" for the first `limit` defines. */
static const char *label_of(const clkiln_request *request, size_t limit)
{
    kiln_text label = new_text();
    for (size_t i = 0; i < request->define_count && i < limit; i++) {
        const clkiln_define *define = &request->defines[i];
        const bool removed = define->kind == CLKILN_DEFINE_REMOVE;
        kiln_text_format(&label, "%s%s%s", i ? "," : "", removed ? "!" : "", define_text(define));
    }
    for (size_t i = 0; i < request->spec_count; i++)
        kiln_text_format(&label, "%" PRIu32 "=%s", request->specs[i].id, request->specs[i].text);
    return finish_text(&label);
}

/* Labels the values of an axis, and returns whether all the labels differ. */
static bool label_choices(axis *values, size_t define_limit)
{
    json_t *seen = json_object();
    for (size_t i = 0; i < values->count; i++) {
        values->choices[i].label = label_of(&values->choices[i].layer.request, define_limit);
        (void)first_time(seen, values->choices[i].label);
    }
    const bool differ = json_object_size(seen) == values->count;
    json_decref(seen);
    return differ;
}

static bool read_choice(choice *into, const char *name, json_t *value, const char *place,
                        clkiln_error *error)
{
    if (json_is_array(value))
        return refuse_value(place, value, "a plain value or an object of defines", error);
    json_t *defines = json_is_object(value) ? json_incref(value) : json_pack("{sO}", name, value);
    const bool read = is_spec_id(name) && !json_is_object(value)
                          ? read_specs(&into->layer.request, defines, place, error)
                          : read_defines(&into->layer, defines, place, error);
    json_decref(defines);
    return read;
}

/* An object is labelled by its first member alone, if that tells the values apart. */
static bool read_axis(axis *into, const char *name, const json_t *values, const char *place,
                      clkiln_error *error)
{
    into->count = json_array_size(values);
    into->choices = allocate(into->count, sizeof *into->choices);
    for (size_t i = 0; i < into->count; i++)
        if (!read_choice(&into->choices[i], name, json_array_get(values, i),
                         format_text("%s[%zu]", place, i), error))
            return false;
    if (!label_choices(into, 1))
        (void)label_choices(into, SIZE_MAX);
    return true;
}

static bool count_combinations(json_t *matrix, const char *place, size_t *count,
                               clkiln_error *error)
{
    if (matrix && !json_is_object(matrix))
        return refuse_value(place, matrix, "an object such as {\"TILE\": [8, 16]}", error);
    const char *name = NULL;
    json_t *values = NULL;
    *count = 1;
    json_object_foreach (matrix, name, values) {
        const size_t size = json_array_size(values);
        if (!size)
            return refuse_value(format_text("%s.%s", place, name), values,
                                "a list of one value or more", error);
        if (size > PROGRAM_LIMIT / *count)
            return refuse(error, "%s gives more than %d programs; split it into several runs",
                          place, PROGRAM_LIMIT);
        *count *= size;
    }
    return true;
}

/* Adds combination `number` of `total`. The last axis changes fastest. `layers` starts with the
 * manifest's top and the program, and has room for each axis and for the name. */
static bool add_combination(plan *into, const settings **layers, const axis *axes,
                            size_t axis_count, size_t number, size_t total, clkiln_error *error)
{
    const clkiln_request *program = &layers[1]->request;
    kiln_text name = new_text();
    kiln_text_add(&name, program_name(program));
    bool labelled = false;
    for (size_t i = 0; i < axis_count; i++) {
        total /= axes[i].count;
        const choice *chosen = &axes[i].choices[number / total % axes[i].count];
        layers[2 + i] = &chosen->layer;
        if (*chosen->label)
            kiln_text_format(&name, "%c%s", labelled ? ',' : '[', chosen->label);
        labelled = labelled || *chosen->label;
    }
    kiln_text_add(&name, labelled ? "]" : "");
    settings *named = allocate(1, sizeof *named);
    named->request.name = finish_text(&name);
    layers[2 + axis_count] = named;
    return plan_add(into, layers, axis_count + 3, error);
}

bool matrix_expand(plan *into, const settings *top, const settings *program, json_t *matrix,
                   const char *place, clkiln_error *error)
{
    size_t total = 0;
    if (!count_combinations(matrix, place, &total, error))
        return false;
    axis *axes = allocate(json_object_size(matrix), sizeof *axes);
    size_t axis_count = 0;
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (matrix, name, values)
        if (!read_axis(&axes[axis_count++], name, values, format_text("%s.%s", place, name), error))
            return false;

    const settings **layers = allocate(axis_count + 3, sizeof *layers);
    layers[0] = top;
    layers[1] = program;
    for (size_t number = 0; number < total; number++)
        if (!add_combination(into, layers, axes, axis_count, number, total, error))
            return false;
    return true;
}
