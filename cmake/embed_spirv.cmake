# Writes the words of the SPIR-V file INPUT to OUTPUT, as the items of an array.
file(READ "${INPUT}" digits HEX)
string(LENGTH "${digits}" length)
math(EXPR spare "${length} % 8")
if(NOT digits MATCHES "^03022307" OR spare)
  message(FATAL_ERROR "${INPUT} is not SPIR-V, or has been cut off")
endif()
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${digits}")
file(WRITE "${OUTPUT}" "${words}")
