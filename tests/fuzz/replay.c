/* Runs a fuzz target on files, with no fuzzer, and reports in TAP; or writes its seeds. */
#include "fuzz.h"

#include "base/file.h"

#include <stdio.h>

static void replay(const target *chosen, int count, char **paths)
{
    memory mem = memory_make(NULL, NULL);
    text input = {&mem};
    printf("1..1\n");
    for (int i = 0; i < count; i++) {
        printf("# %s\n", paths[i]);
        (void)fflush(stdout);
        REQUIRE_THAT(file_read(&input, paths[i]), paths[i]);
        run_target(chosen, input.bytes, input.length);
    }
    text_free(&input);
    if (chosen->rest)
        chosen->rest();
    printf("ok 1 - %s: %d inputs\n", chosen->name, count);
}

int main(int count, char **words)
{
    if (count < 3) {
        (void)fputs("usage: replay TARGET FILE...\n       replay TARGET --seeds FOLDER\n", stderr);
        return 2;
    }
    const target *chosen = find_target(words[1]);
    if (count != 4 || strcmp(words[2], "--seeds") != 0)
        replay(chosen, count - 2, words + 2);
    else if (chosen->seed)
        chosen->seed(words[3]);
    return 0;
}
