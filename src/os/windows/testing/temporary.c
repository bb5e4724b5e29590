#include "os/windows/testing/temporary.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_uint made_count;

char *kiln_make_unique_directory(const char *stem)
{
    char path[KILN_LONGEST_PATH + 1];
    do
        snprintf(path, sizeof path, "%s%lu-%u", stem, GetCurrentProcessId(), made_count++);
    while (kiln_exists(path));
    return kiln_make_private_directory(path) ? kiln_resolve_links(path) : NULL;
}

/* Not in the folder that TMP names, which tests watch, and spoil. */
kiln_descriptor kiln_open_named_temporary(wchar_t path[MAX_PATH])
{
    const UINT size = GetWindowsDirectoryW(path, MAX_PATH);
    HANDLE file = NULL;
    do {
        swprintf(path + size, MAX_PATH - size, L"\\temp\\clkiln-test-%lu-%u", GetCurrentProcessId(),
                 made_count++);
        file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, CREATE_NEW,
                           FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    } while (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS);
    if (file == INVALID_HANDLE_VALUE)
        kiln_set_last_windows_cause();
    return kiln_descriptor_of(file);
}

kiln_descriptor kiln_open_temporary(void)
{
    wchar_t path[MAX_PATH];
    return kiln_open_named_temporary(path);
}

FILE *kiln_text_stream_open(kiln_text_stream *stream)
{
    const kiln_descriptor file = kiln_open_temporary();
    *stream = (kiln_text_stream){
        .file = file ? _fdopen(_open_osfhandle(file, _O_BINARY | _O_NOINHERIT), "w+b") : NULL};
    return stream->file;
}

char *kiln_text_stream_close(kiln_text_stream *stream)
{
    stream->size = (size_t)_ftelli64(stream->file);
    stream->text = calloc(1, stream->size + 1);
    fseek(stream->file, 0, SEEK_SET);
    if (stream->text)
        stream->size = fread(stream->text, 1, stream->size, stream->file);
    fclose(stream->file);
    return stream->text;
}
