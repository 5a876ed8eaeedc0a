lifed_library(lab USES recognizer)
