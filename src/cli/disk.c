#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's */

#include "cli/disk.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

bool disk_make_folder(const char *path)
{
    return _mkdir(path) == 0;
}

FILE *disk_open_new(const char *path)
{
    HANDLE made = CreateFileA(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (made == INVALID_HANDLE_VALUE) {
        DWORD why = GetLastError();
        errno = why == ERROR_FILE_EXISTS ? EEXIST : why == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        return NULL;
    }
    int number = _open_osfhandle((intptr_t)made, _O_WRONLY | _O_BINARY);
    FILE *file = number < 0 ? NULL : _fdopen(number, "wb");
    if (number < 0)
        CloseHandle(made);
    else if (!file)
        _close(number);
    return file;
}

void disk_keep_line_ends(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
}

#else

#include <sys/stat.h>

bool disk_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

FILE *disk_open_new(const char *path)
{
    return fopen(path, "wbx");
}

void disk_keep_line_ends(void)
{
}

#endif
