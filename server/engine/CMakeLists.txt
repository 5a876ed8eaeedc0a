lifed_library(engine USES base)
