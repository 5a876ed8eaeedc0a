#include "lifed/checkpoint.h"

#include "lifed/codec.h"

void checkpoint_encode(const struct checkpoint *checkpoint, struct buffer *out)
{
    buffer_add_signed(out, checkpoint->position.generation);
    buffer_add_varint(out, (uint64_t)checkpoint->position.revision);
    buffer_add_varint(out, checkpoint->position.lineage);
    encode_rule(out, &checkpoint->rule);
    cells_encode(checkpoint->cells, out);
}

bool checkpoint_decode(struct reader *reader, struct checkpoint *checkpoint, struct budget *budget,
                       struct error *err)
{
    checkpoint->position.generation = decode_coordinate(reader);
    checkpoint->position.revision = decode_up_to(reader, COORDINATE_MAX);
    checkpoint->position.lineage = reader_varint(reader);
    checkpoint->rule = decode_rule(reader);
    checkpoint->cells = decode_ok(reader, "board", err) ? cells_decode(reader, budget, err) : NULL;
    return checkpoint->cells != NULL;
}
