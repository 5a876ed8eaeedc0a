lifed_library(recognizer USES formats)
