/* Gives libFuzzer the target that WITS_FUZZ_TARGET names. scripts/fuzz runs it. */
#include "fuzz.h"

mutate_fn LLVMFuzzerMutate;
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned dice);

/* What a target keeps between inputs is checked for leaks this often. */
enum { INPUTS_BETWEEN_RESTS = 500 };

static const target *chosen(void)
{
    static const target *found;
    if (!found)
        found = find_target(getenv("WITS_FUZZ_TARGET"));
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static unsigned inputs;
    run_target(chosen(), bytes, size);
    if (++inputs % INPUTS_BETWEEN_RESTS == 0 && chosen()->rest)
        chosen()->rest();
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned dice)
{
    return chosen()->mutate ? chosen()->mutate(bytes, size, room, dice, LLVMFuzzerMutate)
                            : LLVMFuzzerMutate(bytes, size, room);
}
