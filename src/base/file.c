#include "base/file.h"

#include <stdio.h>

bool file_read(text *into, const char *path)
{
    FILE *file = fopen(path, "rb");
    text_clear(into);
    if (!file)
        return false;
    char bytes[BUFSIZ];
    while (!into->cut && !feof(file) && !ferror(file))
        text_add_bytes(into, bytes, fread(bytes, 1, sizeof bytes, file));
    bool whole = !into->cut && !ferror(file);
    (void)fclose(file);
    return whole;
}
