lifed_library(daemon USES api stream)
