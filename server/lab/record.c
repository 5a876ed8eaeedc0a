#include "lab/record.h"

#include <string.h>

enum {
    ENTRIES_MAX = 1 << 18,
    DEGREE_MAX = 2,
    SPARE_PERIODS = 3,
    SPAN_MIN = 16,
    STRAY_PERIOD_MAX = 15
};

void record_free(struct record *record)
{
    budget_release(record->populations);
    *record = (struct record){0};
}

void record_restart(struct record *record, int64_t first, int64_t stride)
{
    record->first = first;
    record->stride = stride;
    record->count = 0;
}

int64_t record_next(const struct record *record)
{
    return record->first + (int64_t)record->count * record->stride;
}

bool record_add(struct record *record, int64_t population, struct error *err)
{
    if (record->count == ENTRIES_MAX) {
        record->count /= 2;
        record->first += (int64_t)record->count * record->stride;
        memcpy(record->populations, record->populations + record->count,
               record->count * sizeof *record->populations);
    }
    int64_t *populations = budget_grow(record->budget, record->populations, &record->capacity,
                                       record->count + 1, sizeof *populations, err);
    if (populations != NULL) {
        record->populations = populations;
        populations[record->count++] = population;
    }
    return populations != NULL;
}

/* The backward difference of this order, 0 to 3, over entries that are `period` apart. */
static int64_t difference(const int64_t *entry, int order, int64_t period)
{
    static const int64_t weights[][DEGREE_MAX + 2] = {{1}, {1, -1}, {1, -2, 1}, {1, -3, 3, -1}};
    int64_t sum = 0;
    for (int i = 0; i <= order; i++) {
        sum += weights[order][i] * entry[-i * period];
    }
    return sum;
}

/* `*suspect` is where the last law failed. Trying it first saves a walk over a long, calm record
 * for each period. */
static bool keeps_to(const int64_t *entries, int64_t count, struct law law, int64_t *suspect)
{
    int order = law.degree + 1;
    int64_t first = order * law.period;
    for (int64_t i = *suspect; i < count && i <= *suspect + first; i += law.period) {
        if (i >= first && difference(entries + i, order, law.period) != 0) {
            return false;
        }
    }
    for (int64_t i = count - 1; i >= first; i--) {
        if (difference(entries + i, order, law.period) != 0) {
            *suspect = i - first;
            return false;
        }
    }
    return true;
}

static bool rises(const int64_t *last, struct law law)
{
    bool some = false;
    for (int64_t back = 0; back < law.period; back++) {
        int64_t rise = difference(last - back, law.degree, law.period);
        if (rise < 0) {
            return false;
        }
        some |= rise > 0;
    }
    return some;
}

bool record_find_law(const struct record *record, struct law *law)
{
    int64_t count = (int64_t)record->count / 2;
    if (count < SPAN_MIN) {
        return false;
    }
    const int64_t *entries = record->populations + (record->count - (size_t)count);
    for (int degree = 0; degree <= DEGREE_MAX; degree++) {
        int64_t suspect = 0;
        for (int64_t period = 1; period * (degree + SPARE_PERIODS) <= count; period++) {
            *law = (struct law){degree, period};
            if (keeps_to(entries, count, *law, &suspect)) {
                return degree == 0 || rises(entries + count - 1, *law);
            }
        }
    }
    return false;
}

/* Whether a period of the law is the sum of a rise with period `beat` and a cycle of `stray`. */
static bool splits(const int64_t *last, int64_t period, int64_t beat, int64_t stray)
{
    for (const int64_t *entry = last; entry > last - period; entry--) {
        if (difference(entry, 1, beat) != difference(entry - stray, 1, beat)) {
            return false;
        }
    }
    return true;
}

int64_t record_beat(const struct record *record, struct law law)
{
    const int64_t *last = record->populations + record->count - 1;
    for (int64_t beat = 1; beat <= law.period / 2; beat++) {
        for (int64_t stray = 2; law.period % beat == 0 && stray < beat && stray <= STRAY_PERIOD_MAX;
             stray++) {
            if (splits(last, law.period, beat, stray)) {
                return beat;
            }
        }
    }
    return law.period;
}

cell_count record_predict(const struct record *record, struct law law, int64_t generation)
{
    int64_t ahead = generation - (record_next(record) - 1);
    int64_t periods = (ahead + law.period - 1) / law.period;
    const int64_t *known = record->populations + record->count - 1 - (periods * law.period - ahead);
    /* Newton's backward formula. */
    __extension__ __int128 steps = periods;
    return (cell_count)(*known + steps * difference(known, 1, law.period) +
                        steps * (steps + 1) / 2 * difference(known, 2, law.period));
}
