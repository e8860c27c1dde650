/* Gives libFuzzer the target that WITS_FUZZ_TARGET names. scripts/fuzz runs it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* What a target keeps between inputs is checked for leaks this often. */
enum { INPUTS_BETWEEN_RESTS = 500 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const target *chosen;
    static unsigned inputs;
    if (!chosen)
        chosen = find_target(getenv("WITS_FUZZ_TARGET"));
    run_target(chosen, bytes, size);
    if (++inputs % INPUTS_BETWEEN_RESTS == 0 && chosen->rest)
        chosen->rest();
    return 0;
}
