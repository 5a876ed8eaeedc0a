lifed_library(history USES formats)
