#include "task/artifact.h"

enum { WARP_SIZE_LIMIT = 1 << 16 };

clkiln_resources *kiln_artifact_start_resources(kiln_artifact *artifact, kiln_arena *arena)
{
    clkiln_resources *rows = kiln_untold_resources(arena, artifact->kernels.count / 2);
    artifact->resources = rows;
    artifact->is_measured = true;
    return rows;
}

bool kiln_artifact_is_storable(const kiln_artifact *artifact)
{
    return artifact->kind == KILN_ARTIFACT_SURVEY ? artifact->answers.size
                                                  : artifact->binary.size || artifact->warp_size;
}

static void code_program(const kiln_codec *wire, kiln_artifact *artifact, bool is_followed)
{
    artifact->log = kiln_code_bytes(wire, artifact->log);
    artifact->kernels = kiln_code_strings(wire, artifact->kernels);
    artifact->is_final = kiln_code_below(wire, artifact->is_final, 2);
    artifact->fast_binary = kiln_code_bytes(wire, artifact->fast_binary);
    artifact->binary = kiln_code_bytes(wire, artifact->binary);
    is_followed |= artifact->variables.count > 0;
    if (!kiln_code_has_more(wire, is_followed || artifact->name || artifact->resources))
        return;
    artifact->name = kiln_code_string(wire, artifact->name);
    artifact->device = kiln_code_string(wire, artifact->device);
    artifact->answers = kiln_code_bytes(wire, artifact->answers);
    if (!kiln_code_has_more(wire, is_followed || artifact->resources))
        return;
    artifact->is_measured = kiln_code_below(wire, artifact->is_measured, 2);
    artifact->resources =
        kiln_code_resources(wire, artifact->resources, artifact->kernels.count / 2);
    if (kiln_code_has_more(wire, is_followed))
        artifact->variables = kiln_code_strings(wire, artifact->variables);
}

static kiln_artifact code_stored(const kiln_codec *wire, kiln_artifact artifact, bool is_followed)
{
    if (artifact.kind == KILN_ARTIFACT_WARP_SIZE)
        artifact.warp_size =
            (int)kiln_code_below(wire, (unsigned)artifact.warp_size, WARP_SIZE_LIMIT);
    else if (artifact.kind == KILN_ARTIFACT_SURVEY)
        artifact.answers = kiln_code_bytes(wire, artifact.answers);
    else
        code_program(wire, &artifact, is_followed);
    return artifact;
}

void kiln_put_stored_artifact(kiln_text *out, const kiln_artifact *artifact)
{
    code_stored(&(kiln_codec){.out = out}, *artifact, false);
}

kiln_artifact kiln_get_stored_artifact(kiln_reader *in, kiln_artifact_kind kind, kiln_arena *arena)
{
    const kiln_artifact artifact =
        code_stored(&(kiln_codec){.in = in, .arena = arena}, (kiln_artifact){.kind = kind}, false);
    in->failed |= artifact.kernels.count % 2 != 0 || artifact.variables.count % 2 != 0;
    return artifact;
}

void kiln_put_artifact(kiln_text *out, const kiln_artifact *artifact)
{
    kiln_put_number(out, artifact->kind);
    code_stored(&(kiln_codec){.out = out}, *artifact, true);
    kiln_put_optional(out, artifact->options);
    kiln_put_real(out, artifact->seconds);
}

kiln_artifact kiln_get_artifact(kiln_reader *in, kiln_arena *arena)
{
    const int kind = kiln_get_below(in, KILN_ARTIFACT_KIND_COUNT);
    kiln_artifact artifact = kiln_get_stored_artifact(in, (kiln_artifact_kind)kind, arena);
    artifact.options = kiln_get_optional(in);
    artifact.seconds = kiln_get_real(in);
    return artifact;
}
