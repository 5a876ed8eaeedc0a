#include "engine/backend.h"

struct backend *plane_new(const struct circuit *circuit, struct budget *budget, struct error *err)
{
    return tiles_new(circuit, budget, err);
}
