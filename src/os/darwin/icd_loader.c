/* Apple's framework is no loader: it has no registered drivers, and no layers. */
#include "os/icd_loader.h"

const char kiln_layer_file_name[] = "libclkiln-layer.dylib";
const char kiln_usual_layer_registry[] = "/dev/null";
const char kiln_empty_registry[] = "/dev/null";

void kiln_list_registered(const char *registry, const char *suffix, bool is_sorted,
                          kiln_name_fn *visit, void *user)
{
    (void)registry, (void)suffix, (void)is_sorted, (void)visit, (void)user;
}

void kiln_list_cut_variable(const char *name, kiln_name_fn *visit, void *user)
{
    (void)name, (void)visit, (void)user;
}
