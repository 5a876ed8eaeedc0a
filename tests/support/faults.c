#include "support/faults.h"

#include <stdatomic.h>
#include <stddef.h>

#include "support/testing.h"

/* The linker's --wrap fixes these names. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__real_aligned_alloc");
void *wrap_malloc(size_t size) __asm__("__wrap_malloc");
void *wrap_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *wrap_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void *wrap_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");

static atomic_bool counting;
static atomic_long countdown;

static bool should_fail(void)
{
    return counting && atomic_fetch_sub(&countdown, 1) == 0;
}

void faults_start(long successes)
{
    countdown = successes;
    counting = true;
}

bool faults_stop(void)
{
    return atomic_exchange(&counting, false) && countdown < 0;
}

void faults_sweep(bool (*attempt)(void *context, struct error *err), void *context)
{
    for (long successes = 0, reached = true; reached; successes++) {
        struct error err = {0};
        faults_start(successes);
        bool ok = attempt(context, &err);
        reached = faults_stop();
        REQUIRE(ok || (reached && err.code == ERR_NO_MEMORY), &err);
    }
}

void *wrap_malloc(size_t size)
{
    return should_fail() ? NULL : real_malloc(size);
}

void *wrap_calloc(size_t count, size_t size)
{
    return should_fail() ? NULL : real_calloc(count, size);
}

void *wrap_realloc(void *block, size_t size)
{
    return should_fail() ? NULL : real_realloc(block, size);
}

void *wrap_aligned_alloc(size_t alignment, size_t size)
{
    return should_fail() ? NULL : real_aligned_alloc(alignment, size);
}
