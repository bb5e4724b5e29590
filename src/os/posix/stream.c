#include "os/stream.h"

FILE *kiln_stream_open(const char *path, kiln_stream_mode mode)
{
    return fopen(path, mode == KILN_STREAM_READ ? "rb" : "wb");
}
