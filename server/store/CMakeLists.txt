lifed_library(store USES session PACKAGES sqlite3 libzstd libxxhash)
