#include "recognizer/species.h"

#include <string.h>

#include "base/macros.h"
#include "lifed/apgcode.h"

bool film_add(struct film *film, const struct figure *figure, struct error *err)
{
    struct box bounds = figure_bounds(figure);
    size_t stride = (size_t)(bounds.width + 63) / 64;
    struct phase *phases = budget_grow(film->budget, film->phases, &film->capacity, film->count + 1,
                                       sizeof *phases, err);
    if (phases == NULL) {
        return false;
    }
    film->phases = phases;
    uint64_t *words =
        budget_grow(film->budget, film->words, &film->word_capacity,
                    film->word_count + stride * (size_t)bounds.height, sizeof *words, err);
    if (words == NULL) {
        return false;
    }
    film->words = words;
    for (int row = figure->top; row < figure->bottom; row++) {
        row_bits bits = figure->rows[row] >> (bounds.x - figure->x);
        for (size_t word = 0; word < stride; word++, bits >>= 64) {
            words[film->word_count++] = (uint64_t)bits;
        }
    }
    phases[film->count++] = (struct phase){
        .bitmap = {bounds.x, bounds.y, bounds.width, bounds.height, .stride = stride},
        .population = figure_population(figure)};
    return true;
}

void film_free(struct film *film)
{
    budget_release(film->phases);
    budget_release(film->words);
    *film = (struct film){.budget = film->budget};
}

enum { STRIP_ROWS = 5, SHORT_GAP_MAX = 3, LONG_GAP_MAX = 39 };

/* The letters that an apgcode has for so many empty columns. */
static size_t gap_length(int columns)
{
    int rest = columns % LONG_GAP_MAX;
    return 2 * (size_t)(columns / LONG_GAP_MAX) + (rest > 0) + (rest > SHORT_GAP_MAX);
}

/* The length of a figure's code or of its mirror image's, whichever is less, if its strips are cut
 * from the top or from the bottom. */
static size_t strips_length(const struct figure *figure, bool from_bottom)
{
    struct box bounds = figure_bounds(figure);
    size_t length = (size_t)(bounds.height - 1) / STRIP_ROWS; /* Of the letters between strips. */
    size_t left_gaps = 0;
    size_t right_gaps = 0;
    for (int first = 0; first < bounds.height; first += STRIP_ROWS) {
        row_bits columns = 0;
        for (int i = first; i < first + STRIP_ROWS; i++) {
            columns |= figure_row(figure, from_bottom ? figure->bottom - 1 - i : figure->top + i);
        }
        if (columns == 0) {
            continue;
        }
        columns >>= bounds.x - figure->x;
        left_gaps += gap_length(row_first(columns));
        right_gaps += gap_length((int)bounds.width - 1 - row_last(columns));
        for (int before = row_first(columns) - 1; columns != 0; columns &= columns - 1) {
            length += 1 + gap_length(row_first(columns) - before - 1);
            before = row_first(columns);
        }
    }
    return length + MIN(left_gaps, right_gaps);
}

/* Of the phase's shortest code. To count takes far less time than to write all eight. */
static size_t least_code_length(const struct bitmap *phase)
{
    struct figure upright;
    struct figure transposed;
    (void)figure_of_bitmap(&upright, phase);
    figure_transpose(&transposed, &upright);
    size_t lengths[] = {strips_length(&upright, false), strips_length(&upright, true),
                        strips_length(&transposed, false), strips_length(&transposed, true)};
    return MIN(MIN(lengths[0], lengths[1]), MIN(lengths[2], lengths[3]));
}

static bool write_apgcode(const struct film *film, bool moves, struct buffer *out,
                          struct error *err)
{
    struct apgcode_choice choice = {.budget = film->budget};
    uint64_t *words = film->words;
    bool ok = true;
    for (size_t i = 0; ok && i < film->count; i++) {
        struct bitmap bitmap = film->phases[i].bitmap;
        bitmap.words = words;
        words += bitmap.stride * (size_t)bitmap.height;
        if (i > 0 && least_code_length(&bitmap) > choice.body.length) {
            choice.phase_count++;
        } else {
            ok = apgcode_choice_add(&choice, &bitmap, err);
        }
    }
    if (ok) {
        apgcode_choice_write(&choice, moves, out);
    }
    apgcode_choice_free(&choice);
    return ok && buffer_ok(out, err);
}

/* Whether phase 0, turned, is one of the phases as they stand. */
static bool is_symmetric(const struct object *object, unsigned orientation)
{
    struct structure turned = {.object = object, .orientation = (uint8_t)orientation};
    struct box box = structure_box(&turned);
    struct figure ours;
    struct figure theirs;
    figure_start(&ours, 0, 0);
    for (int32_t i = 0; i < object->period; i++) {
        const struct phase *phase = &object->phases[i];
        if (phase->population != object->phases[0].population || phase->bitmap.width != box.width ||
            phase->bitmap.height != box.height) {
            continue;
        }
        if (figure_is_empty(&ours)) {
            figure_of_structure(&ours, &turned);
        }
        figure_of_structure(&theirs, &(struct structure){.object = object, .phase = i});
        if (figure_same_shape(&ours, &theirs)) {
            return true;
        }
    }
    return false;
}

static unsigned distinct_orientations(const struct object *object, unsigned allowed)
{
    unsigned symmetries = 1;
    for (unsigned orientation = 1; orientation < ORIENTATIONS; orientation++) {
        if ((allowed >> orientation & 1) && is_symmetric(object, orientation)) {
            symmetries |= 1U << orientation;
        }
    }
    unsigned distinct = 0;
    while (allowed != 0) {
        unsigned orientation = (unsigned)__builtin_ctz(allowed);
        distinct |= 1U << orientation;
        for (unsigned rest = symmetries; rest != 0; rest &= rest - 1) {
            allowed &= ~(1U << orientation_then((unsigned)__builtin_ctz(rest), orientation));
        }
    }
    return distinct;
}

/* Make the block, and copy the phases and the code into it. */
static struct species *develop(const struct film *film, struct span apgcode, struct error *err)
{
    size_t bytes = sizeof(struct species) + film->count * sizeof(struct phase) +
                   film->word_count * sizeof(uint64_t) + span_length(apgcode) + 1;
    struct species *species = budget_alloc(film->budget, 1, bytes, err);
    if (species == NULL) {
        return NULL;
    }
    struct phase *phases = (struct phase *)(species + 1);
    uint64_t *words = (uint64_t *)(phases + film->count);
    memcpy(words, film->words, film->word_count * sizeof *words);
    for (size_t i = 0; i < film->count; i++) {
        phases[i] = film->phases[i];
        struct bitmap *bitmap = &phases[i].bitmap;
        bitmap->x -= film->phases[0].bitmap.x;
        bitmap->y -= film->phases[0].bitmap.y;
        bitmap->words = words;
        words += bitmap->stride * (size_t)bitmap->height;
        species->envelope = box_union(species->envelope, bitmap_box(bitmap));
        species->side = MAX(species->side, (int32_t)MAX(bitmap->width, bitmap->height));
    }
    species->object =
        (struct object){.period = (int32_t)film->count, .phases = phases, .counted = species};
    if (!span_is_empty(apgcode)) {
        species->object.apgcode = memcpy(words, apgcode.start, span_length(apgcode));
    }
    atomic_init(&species->references, 1);
    return species;
}

struct species *species_from_film(const struct film *film, const struct law *law, bool gun,
                                  struct point travel, struct span apgcode, struct error *err)
{
    bool moves = travel.x != 0 || travel.y != 0;
    struct buffer code = {.budget = film->budget};
    if (span_is_empty(apgcode) && !gun) {
        if (!write_apgcode(film, moves, &code, err)) {
            buffer_free(&code);
            return NULL;
        }
        apgcode = span_of(code.data);
    }
    struct species *species = develop(film, apgcode, err);
    buffer_free(&code);
    if (species != NULL) {
        enum object_kind resting = film->count == 1 ? KIND_STILL_LIFE : KIND_OSCILLATOR;
        species->object.kind = gun ? KIND_GUN : moves ? KIND_SPACESHIP : resting;
        species->object.dx = (int32_t)travel.x;
        species->object.dy = (int32_t)travel.y;
        species->orientations = distinct_orientations(&species->object, law->symmetries);
    }
    return species;
}

bool species_from_figure(const struct law *law, const struct figure *start, int32_t period_max,
                         struct span apgcode, struct budget *budget, struct species **species,
                         struct error *err)
{
    struct film film = {.budget = budget};
    struct figure figure;
    figure_copy(&figure, start);
    struct box first = figure_bounds(start);
    struct box bounds = first;
    bool ok = true;
    *species = NULL;
    while (ok && *species == NULL && film.count < (size_t)period_max && !box_is_empty(bounds) &&
           figure_make_room(&figure, bounds)) {
        ok = film_add(&film, &figure, err);
        (void)law_step(law, &figure, &figure);
        bounds = figure_bounds(&figure);
        if (ok && figure_same_shape(&figure, start)) {
            struct point travel = {bounds.x - first.x, bounds.y - first.y};
            *species = species_from_film(&film, law, false, travel, apgcode, err);
            ok = *species != NULL;
        }
    }
    film_free(&film);
    return ok;
}

struct structure species_at(const struct species *species, const struct figure *figure)
{
    struct box bounds = figure_bounds(figure);
    return (struct structure){.object = &species->object, .x = bounds.x, .y = bounds.y};
}

struct box structure_envelope(const struct structure *structure)
{
    struct structure first = structure_after(structure, -structure->phase);
    struct box phase =
        box_oriented(bitmap_box(&structure->object->phases[0].bitmap), structure->orientation);
    struct box envelope =
        box_oriented(species_of(structure->object)->envelope, structure->orientation);
    envelope.x += first.x - phase.x;
    envelope.y += first.y - phase.y;
    return envelope;
}

bool structure_has(const struct structure *structure, int64_t x, int64_t y)
{
    struct box box = structure_box(structure);
    if (!box_has(box, x, y)) {
        return false;
    }
    const struct bitmap *cells = &structure->object->phases[structure->phase].bitmap;
    int64_t across = structure->orientation & ORIENT_FLIP_X ? box.x + box.width - 1 - x : x - box.x;
    int64_t down = structure->orientation & ORIENT_FLIP_Y ? box.y + box.height - 1 - y : y - box.y;
    return structure->orientation & ORIENT_SWAP ? bitmap_get(cells, down, across)
                                                : bitmap_get(cells, across, down);
}

bool structures_share_a_cell(const struct structure *a, const struct structure *b)
{
    struct box both = box_intersection(structure_box(a), structure_box(b));
    for (int64_t y = both.y; y < both.y + both.height; y++) {
        for (int64_t x = both.x; x < both.x + both.width; x++) {
            if (structure_has(a, x, y) && structure_has(b, x, y)) {
                return true;
            }
        }
    }
    return false;
}
