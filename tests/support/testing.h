/* cmocka with the headers that it needs first, and what most tests use. */
#ifndef LIFED_SUPPORT_TESTING_H
#define LIFED_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/macros.h"
#include "lifed/error.h"
#include "lifed/slice.h"

/* TSan is many times slower, and needs to see each path only once. */
#ifdef __SANITIZE_THREAD__
#define ROUNDS(usual) ((usual) / 6)
#else
#define ROUNDS(usual) (usual)
#endif

/* Fail the test with the error's message unless `ok`. Unlike cmocka's assertions, it tells the
 * analyser that the test ends there. */
static inline void require_at(bool ok, const struct error *err, const char *file, int line)
{
    if (!ok) {
        print_error("%s\n", err->message);
        _fail(file, line);
        abort();
    }
}

#define REQUIRE(ok, err) require_at(ok, err, __FILE__, __LINE__)

static inline uint64_t tick(void *clock)
{
    return ++*(uint64_t *)clock;
}

/* A slice on a clock that gains 1 ns each time it is read, and is over after `reads` of them. */
static inline struct slice counted_slice(uint64_t *clock, uint64_t reads)
{
    return (struct slice){.now_ns = tick, .context = clock, .deadline_ns = *clock + reads};
}

#endif
