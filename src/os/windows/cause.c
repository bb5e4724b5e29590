/* An error that C has a number for takes that number. Any other is in errno with a mark. */
#include "os/windows/wide.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { WINDOWS_MARK = 1 << 16 };

static const struct {
    DWORD code;
    int number;
} numbers[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_NOT_READY, ENOENT},
    {ERROR_BAD_NETPATH, ENOENT},
    {ERROR_BAD_NET_NAME, ENOENT},
    {ERROR_BAD_PATHNAME, ENOENT},
    {ERROR_INVALID_NAME, ENOENT},
    {ERROR_DELETE_PENDING, ENOENT},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_DIRECTORY_NOT_SUPPORTED, EISDIR},
    {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_NETWORK_ACCESS_DENIED, EACCES},
    {ERROR_ELEVATION_REQUIRED, EACCES},
    {ERROR_PRIVILEGE_NOT_HELD, EPERM},
    {ERROR_WRITE_PROTECT, EROFS},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
    {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
    {ERROR_BAD_EXE_FORMAT, ENOEXEC},
    {ERROR_BAD_FORMAT, ENOEXEC},
    {ERROR_EXE_MACHINE_TYPE_MISMATCH, ENOEXEC},
    {ERROR_FILE_TOO_LARGE, EFBIG},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_HANDLE_DISK_FULL, ENOSPC},
    {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    {ERROR_BROKEN_PIPE, EPIPE},
    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
    {ERROR_OUTOFMEMORY, ENOMEM},
    {ERROR_COMMITMENT_LIMIT, ENOMEM},
};

static int number_for(DWORD code)
{
    for (size_t i = 0; i < ARRAYSIZE(numbers); i++)
        if (numbers[i].code == code)
            return numbers[i].number;
    return code && code < WINDOWS_MARK ? WINDOWS_MARK + (int)code : EIO;
}

bool kiln_set_windows_cause(DWORD code)
{
    errno = number_for(code);
    return false;
}

bool kiln_set_last_windows_cause(void)
{
    return kiln_set_windows_cause(GetLastError());
}

bool kiln_is_windows_cause(DWORD code)
{
    return errno == number_for(code);
}

/* Takes as much of the message as fits, without its full stop. */
static bool describe_code(DWORD code, kiln_cause_text *words)
{
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    wchar_t message[1024];
    *words = (kiln_cause_text){0};
    for (DWORD count = FormatMessageW(flags, NULL, code, 0, message, ARRAYSIZE(message), NULL);
         count > 0; count--) {
        if (message[count - 1] == L' ' || message[count - 1] == L'.')
            continue;
        const int size = WideCharToMultiByte(CP_UTF8, 0, message, (int)count, words->text,
                                             sizeof words->text - 1, NULL, NULL);
        words->text[size] = '\0';
        if (size)
            return true;
    }
    return false;
}

kiln_cause_text kiln_describe_cause(void)
{
    const int number = errno;
    /* msvcrt.dll has no text for ELOOP. */
    const int code = number == ELOOP ? ERROR_CANT_RESOLVE_FILENAME : number - WINDOWS_MARK;
    kiln_cause_text words;
    if (number == EILSEQ)
        words = (kiln_cause_text){"Not valid UTF-8"};
    else if (code < 0)
        strerror_s(words.text, sizeof words.text, number);
    else if (!describe_code((DWORD)code, &words))
        snprintf(words.text, sizeof words.text, "Windows error %d", code);
    errno = number;
    return words;
}
