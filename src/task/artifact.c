#include "task/artifact.h"

enum { WARP_SIZE_LIMIT = 1 << 16 };

bool kiln_artifact_is_storable(const kiln_artifact *artifact)
{
    return artifact->binary.size || artifact->warp_size;
}

void kiln_put_stored_artifact(kiln_text *out, const kiln_artifact *artifact)
{
    if (artifact->kind == KILN_ARTIFACT_WARP_SIZE) {
        kiln_put_number(out, (unsigned)artifact->warp_size);
        return;
    }
    kiln_put_bytes(out, artifact->log);
    kiln_put_strings(out, &artifact->kernels);
    kiln_put_number(out, artifact->is_final);
    kiln_put_bytes(out, artifact->fast_binary);
    kiln_put_bytes(out, artifact->binary);
    if (!artifact->name)
        return;
    kiln_put_string(out, artifact->name);
    kiln_put_string(out, artifact->device);
    kiln_put_bytes(out, artifact->answers);
}

kiln_artifact kiln_get_stored_artifact(kiln_reader *in, kiln_artifact_kind kind, kiln_arena *arena)
{
    if (kind == KILN_ARTIFACT_WARP_SIZE)
        return (kiln_artifact){.kind = kind, .warp_size = kiln_get_below(in, WARP_SIZE_LIMIT)};
    kiln_artifact artifact = {.kind = kind, .log = kiln_get_bytes(in)};
    artifact.kernels = kiln_get_strings(in, arena);
    in->failed |= artifact.kernels.count % 2 != 0;
    artifact.is_final = kiln_get_below(in, 2);
    artifact.fast_binary = kiln_get_bytes(in);
    artifact.binary = kiln_get_bytes(in);
    if (!in->rest.size) /* An entry of release 0.1.0 ends here. */
        return artifact;
    artifact.name = kiln_get_string(in);
    artifact.device = kiln_get_string(in);
    artifact.answers = kiln_get_bytes(in);
    return artifact;
}

void kiln_put_artifact(kiln_text *out, const kiln_artifact *artifact)
{
    kiln_put_number(out, artifact->kind);
    /* More follows, so the optional members cannot be left out. */
    kiln_artifact named = *artifact;
    named.name = named.name ? named.name : "";
    kiln_put_stored_artifact(out, &named);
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
