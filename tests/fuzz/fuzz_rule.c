/* A rule that is read must have a canonical spelling that reads as the same rule. */
#include <assert.h>
#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rule rule;
    struct error err = {0};
    if (!rule_parse((const char *)data, size, &rule, &err)) {
        fuzz_check_refusal(&err);
        return 0;
    }
    char text[RULE_TEXT_SIZE];
    struct rule again;
    rule_format(&rule, text);
    bool ok = rule_parse(text, strlen(text), &again, &err);
    assert(ok && rule_equal(&rule, &again));

    struct box box = grid_box(&rule.grid);
    struct point corner = {box.x - 1, box.y + box.height};
    ok = !grid_resolve(&rule.grid, &corner) || box_has(box, corner.x, corner.y);
    assert(ok);
    return 0;
}
