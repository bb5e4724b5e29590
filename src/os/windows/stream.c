#include "os/stream.h"

#include "os/windows/wide.h"

FILE *kiln_stream_open(const char *path, kiln_stream_mode mode)
{
    kiln_wide_path wide;
    if (!kiln_widen_path(path, &wide))
        return NULL;
    return _wfopen(wide.text, mode == KILN_STREAM_READ ? L"rb" : L"wb");
}
