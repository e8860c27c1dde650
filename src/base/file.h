/* Reading a whole file. */
#ifndef WITS_BASE_FILE_H
#define WITS_BASE_FILE_H

#include "base/text.h"

/* Replaces `into` with the file's bytes. False if there is no such file, or no memory for it. */
bool file_read(text *into, const char *path);

#endif
