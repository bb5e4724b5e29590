/* Environment variables, and the places that they and the system's conventions name. */
#ifndef KILN_OS_ENVIRONMENT_H
#define KILN_OS_ENVIRONMENT_H

/* Windows copies what these first two return, and keeps it. If memory runs out for that, they leave
 * out variables and set the cause; otherwise the cause stays as it was. */

/* Returns NULL if it is unset, or if this process has privileges that its user lacks. */
const char *kiln_get_variable(const char *name);
/* Each is "NAME=value", and NULL follows the last. */
const char *const *kiln_all_variables(void);
/* Adding a variable is not thread-safe, so the library may do that only in a worker. */
void kiln_set_variable(const char *name, const char *value);
/* Makes `variables` the whole environment, and returns the one before. Not thread-safe. */
const char *const *kiln_swap_variables(const char *const *variables);

/* This user's caches are at `*route` below the returned directory. NULL means there is none. */
const char *kiln_user_cache_home(const char **route);
/* The variable that a user should set in that case. */
extern const char kiln_variable_for_caches[];

/* The variable that names a directory for temporary files, and the usual ones, ending with NULL. */
extern const char kiln_temporary_variable[];
const char *const *kiln_usual_temporary_directories(void);

#endif
