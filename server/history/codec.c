#include "lifed/codec.h"

#include <string.h>

#include "base/text.h"

void encode_text(struct buffer *out, const char *text)
{
    buffer_add(out, text, strlen(text) + 1);
}

const char *decode_text(struct reader *reader, size_t size)
{
    size_t length = reader->left == 0 ? 0 : strnlen((const char *)reader->at, reader->left);
    const char *text = (const char *)reader_take(reader, length + 1);
    if (text == NULL || length >= size || !text_is_clean(text, length)) {
        reader->failed = true;
        return "";
    }
    return text;
}

void encode_real(struct buffer *out, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    buffer_add_varint(out, bits);
}

double decode_real(struct reader *reader)
{
    uint64_t bits = reader_varint(reader);
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

int64_t decode_up_to(struct reader *reader, int64_t largest)
{
    uint64_t number = reader_varint(reader);
    reader->failed |= number > (uint64_t)largest;
    return reader->failed ? 0 : (int64_t)number;
}

int64_t decode_coordinate(struct reader *reader)
{
    int64_t number = reader_signed(reader);
    reader->failed |= number < -COORDINATE_MAX || number > COORDINATE_MAX;
    return reader->failed ? 0 : number;
}

void encode_box(struct buffer *out, struct box box)
{
    buffer_add_signed(out, box.x);
    buffer_add_signed(out, box.y);
    buffer_add_varint(out, (uint64_t)box.width);
    buffer_add_varint(out, (uint64_t)box.height);
}

struct box decode_box(struct reader *reader)
{
    struct box box;
    box.x = decode_coordinate(reader);
    box.y = decode_coordinate(reader);
    box.width = decode_up_to(reader, COORDINATE_MAX - box.x + 1);
    box.height = decode_up_to(reader, COORDINATE_MAX - box.y + 1);
    return box;
}

void encode_rule(struct buffer *out, const struct rule *rule)
{
    char text[RULE_TEXT_SIZE];
    encode_text(out, rule_format(rule, text));
}

struct rule decode_rule(struct reader *reader)
{
    const char *text = decode_text(reader, RULE_TEXT_SIZE);
    struct rule rule;
    struct error ignored;
    if (!rule_parse(text, strlen(text), &rule, &ignored)) {
        reader->failed = true;
        return rule_life();
    }
    return rule;
}

bool decode_ok(const struct reader *reader, const char *what, struct error *err)
{
    return !reader->failed || FAIL(err, ERR_DAMAGED, "the session's stored %s is damaged", what);
}
