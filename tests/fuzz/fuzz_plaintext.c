#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_reader(FORMAT_PLAINTEXT, plaintext_read, data, size);
    return 0;
}
