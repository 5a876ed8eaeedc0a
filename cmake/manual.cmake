# lifed_manual(PROGRAM OUTPUT)
#
# Write the man page to OUTPUT.gz: lifed.1.in, with what PROGRAM itself says of its flags.
function(lifed_manual program output)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${program} --help OUTPUT_VARIABLE help
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

  # Each step is quoted, since a semicolon would otherwise split the text into a list.
  string(REGEX REPLACE "^.*\nFlags:" "" flags "${help}")
  string(REGEX REPLACE "\n  (--[a-z-]+) ([^ \n]*)\n? +" "\n.TP\n.BI \"\\1 \" \"\\2\"\n" flags
                       "${flags}")
  string(REGEX REPLACE "\n\n([A-Za-z]+):\n" "\n.SS \\1\n" flags "${flags}")
  string(REPLACE "\n\n" "\n.PP\n" flags "${flags}")
  string(REPLACE "-" "\\-" flags "${flags}")
  string(STRIP "${flags}" flags)

  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lifed.1.in ${output} @ONLY)
  file(ARCHIVE_CREATE OUTPUT ${output}.gz PATHS ${output} FORMAT raw COMPRESSION GZip)
endfunction()
