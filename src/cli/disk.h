/* Making files and folders, which Windows does in its own way. A failure sets errno. */
#ifndef WITS_CLI_DISK_H
#define WITS_CLI_DISK_H

#include <stdbool.h>
#include <stdio.h>

bool disk_make_folder(const char *path);

/* For writing bytes. NULL if the name is taken. The file may be renamed while it is open. */
FILE *disk_open_new(const char *path);

/* Has the standard output take bytes as they are, so that a line ends alike on every system. */
void disk_keep_line_ends(void);

#endif
