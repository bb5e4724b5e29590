/* Manifests: JSON files that list a project's programs. */
#ifndef CLI_MANIFEST_H
#define CLI_MANIFEST_H

#include "plan.h"

bool manifest_read(plan *into, const char *path, clkiln_error *error);

#endif
