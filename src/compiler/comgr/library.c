#include "compiler/comgr/library.h"

#include "os/library.h"

#define SYMBOL(type, name, parameters) {"amd_comgr_" #name, offsetof(kiln_comgr, name), false},
static const kiln_symbol symbols[] = {KILN_COMGR_CALLS(SYMBOL)};

/* comgr 3 dropped some actions, and numbered the others anew. */
static const int actions_of_2[KILN_COMGR_ACTION_COUNT] = {0x1, 0x2, 0xF, 0x4, 0x6, 0x9};
static const int actions_of_3[KILN_COMGR_ACTION_COUNT] = {0x1, 0x2, 0xC, 0x3, 0x4, 0x7};

bool kiln_comgr_open(kiln_comgr *comgr, const char *library, clkiln_error *error)
{
    const char *complaint = kiln_load_symbols(library, symbols, KILN_COUNT(symbols), comgr);
    if (complaint)
        return kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "cannot load AMD's compiler comgr: %s",
                         complaint);
    comgr->get_version(&comgr->major, &comgr->minor);
    comgr->action_numbers = comgr->major == 2 ? actions_of_2 : actions_of_3;
    return comgr->major == 3 || (comgr->major == 2 && comgr->minor >= 4) ||
           kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "%s is comgr %zu.%zu; clkiln knows 2.4 to 3.x",
                     library, comgr->major, comgr->minor);
}

bool kiln_comgr_check(const kiln_comgr *comgr, const char *call, int status, clkiln_error *error)
{
    if (status == KILN_COMGR_SUCCESS)
        return true;
    const char *name = "an unknown status";
    (void)comgr->status_string(status, &name);
    return kiln_fail_driver(
        error, status == KILN_COMGR_OUT_OF_RESOURCES ? CLKILN_ERROR_MEMORY : CLKILN_ERROR_DRIVER,
        call, status, name);
}

bool kiln_comgr_add_data(const kiln_comgr *comgr, kiln_comgr_handle set, kiln_comgr_kind kind,
                         const char *name, kiln_bytes bytes, clkiln_error *error)
{
    kiln_comgr_handle data;
    if (!KILN_COMGR_CALL(comgr, error, create_data, kind, &data))
        return false;
    /* comgr refuses empty data. */
    bytes = bytes.size ? bytes : kiln_bytes_of("\n");
    const bool ok = KILN_COMGR_CALL(comgr, error, set_data, data, bytes.size, bytes.data) &&
                    KILN_COMGR_CALL(comgr, error, set_data_name, data, name) &&
                    KILN_COMGR_CALL(comgr, error, data_set_add, set, data);
    (void)comgr->release_data(data);
    return ok;
}

static bool copy_data(const kiln_comgr *comgr, kiln_comgr_handle data, kiln_arena *arena,
                      kiln_bytes *bytes, clkiln_error *error)
{
    size_t size = 0;
    if (!KILN_COMGR_CALL(comgr, error, get_data, data, &size, NULL))
        return false;
    char *copy = kiln_new(arena, size + 1, 1);
    if (!copy)
        return kiln_fail_memory(error);
    *bytes = (kiln_bytes){copy, size};
    return KILN_COMGR_CALL(comgr, error, get_data, data, &size, copy);
}

bool kiln_comgr_read_data(const kiln_comgr *comgr, kiln_comgr_handle set, kiln_comgr_kind kind,
                          kiln_arena *arena, kiln_bytes *bytes, clkiln_error *error)
{
    kiln_comgr_handle data;
    if (!KILN_COMGR_CALL(comgr, error, action_data_get_data, set, kind, 0, &data))
        return false;
    const bool ok = copy_data(comgr, data, arena, bytes, error);
    (void)comgr->release_data(data);
    return ok;
}

const char *kiln_comgr_look_up(const kiln_comgr *comgr, kiln_comgr_handle map, const char *key,
                               kiln_arena *arena)
{
    kiln_comgr_handle node;
    if (comgr->metadata_lookup(map, key, &node) != KILN_COMGR_SUCCESS)
        return NULL;
    size_t size = 0;
    char *text = NULL;
    if (comgr->get_metadata_string(node, &size, NULL) == KILN_COMGR_SUCCESS)
        text = kiln_new(arena, size + 1, 1);
    if (text && comgr->get_metadata_string(node, &size, text) != KILN_COMGR_SUCCESS)
        text = NULL;
    (void)comgr->destroy_metadata(node);
    return text;
}
