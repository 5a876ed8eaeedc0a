lifed_library(wire USES session PACKAGES jansson libsodium)
