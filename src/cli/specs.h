/* SPIR-V's specialization constants, on the command line and in a manifest. Their values stay text,
 * as only the library knows their types. */
#ifndef CLI_SPECS_H
#define CLI_SPECS_H

#include "settings.h"

#include <jansson.h>

/* Whether it is made of digits, as no macro's name is. */
bool is_spec_id(const char *name);

/* These two add to the request's list. `place` starts an error's message. */
bool read_spec(clkiln_request *request, const char *id, const char *value, const char *place,
               clkiln_error *error);
bool read_specs(clkiln_request *request, json_t *object, const char *place, clkiln_error *error);

/* The object that read_specs() reads. */
json_t *describe_specs(const clkiln_request *request);

#endif
