/* Connections to the database, its schema, and SQLite's errors as ours. */
#ifndef LIFED_STORE_DATABASE_H
#define LIFED_STORE_DATABASE_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

#include "lifed/error.h"

/* Open the connection that writes, and bring the schema up to date. `*is_new` says whether there
 * was none. Errors: as sqlite_store_open(). */
sqlite3 *database_open_writer(const char *path, int64_t max_bytes, bool *is_new, struct error *err);

sqlite3 *database_open(const char *path, int flags, struct error *err);

/* Turn the connection's last error into `err`, log it, and return false. */
bool database_fail(sqlite3 *db, struct error *err);

bool database_run(sqlite3 *db, const char *sql, struct error *err);

bool database_prepare(sqlite3 *db, const char *sql, sqlite3_stmt **statement, struct error *err);

/* Run a prepared statement that gives no rows, and reset it. */
bool database_finish(sqlite3_stmt *statement, struct error *err);

#endif
