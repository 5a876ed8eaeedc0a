#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_reader(FORMAT_JSON, json_board_read, data, size);
    return 0;
}
