/* Fails one allocation by countdown. It sees our own calls, not those inside shared libraries. */
#ifndef LIFED_SUPPORT_FAULTS_H
#define LIFED_SUPPORT_FAULTS_H

#include <stdbool.h>

/* Let `successes` allocations pass and fail the next. */
void faults_start(long successes);

/* Stop counting, and say whether the failure was reached. */
bool faults_stop(void);

#endif
