/* A code that is read must be encoded to one that reads as the same bitmap. */
#include <assert.h>
#include <string.h>

#include "fuzz.h"
#include "lifed/apgcode.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct bitmap bitmap;
    struct error err = {0};
    if (!apgcode_decode((const char *)data, size, &bitmap, NULL, &err)) {
        fuzz_check_refusal(&err);
        return 0;
    }
    struct buffer code = {0};
    struct bitmap again;
    buffer_add_text(&code, "xp2_");
    apgcode_encode(&bitmap, 0, &code);
    bool ok = apgcode_decode(code.data, code.length, &again, NULL, &err);
    assert(ok && again.width == bitmap.width && again.height == bitmap.height);
    assert(memcmp(again.words, bitmap.words, (size_t)again.height * again.stride * 8) == 0);
    buffer_free(&code);
    bitmap_free(&again);
    bitmap_free(&bitmap);
    return 0;
}
