/* Makes each row of a table its own named test. A row is a structure with a `name`. */
#ifndef LIFED_SUPPORT_ROWS_H
#define LIFED_SUPPORT_ROWS_H

#include "support/testing.h"

/* Run `function` with each row as its state, and add the failures to the int `failures`. */
#define RUN_ROWS(failures, rows, function)                                                         \
    do {                                                                                           \
        struct CMUnitTest row_tests[ARRAY_LEN(rows)];                                              \
        for (size_t row = 0; row < ARRAY_LEN(rows); row++) {                                       \
            row_tests[row] = (struct CMUnitTest){                                                  \
                .name = (rows)[row].name, .test_func = (function), .initial_state = &(rows)[row]}; \
        }                                                                                          \
        (failures) += cmocka_run_group_tests_name(#rows, row_tests, NULL, NULL);                   \
    } while (0)

#endif
