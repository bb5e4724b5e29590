/* Limits on what a kernel uses, from --limit and from a manifest. */
#ifndef CLI_RESOURCE_LIMITS_H
#define CLI_RESOURCE_LIMITS_H

#include "settings.h"

#include <jansson.h>

/* These two add to the request's limits. "none" and null lift an earlier limit. */
bool read_typed_limit(clkiln_request *request, const char *name, const char *most,
                      clkiln_error *error);
bool read_limits(clkiln_request *request, json_t *object, const char *place, clkiln_error *error);

/* Returns a new object of the limits that are in force, by the resource's name. */
json_t *describe_limits(const clkiln_request *request);

#endif
