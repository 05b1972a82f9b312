# cmake -DMANIFEST=FILE -DOUTPUT=FILE.c -P EmbedManifest.cmake
#
# Writes C source that holds a manifest as an ELF note: a note survives strip, LTO and --gc-sections,
# which drop an ordinary section. The note's owner is "opdock", and its type is the ABI version.
file(READ "${MANIFEST}" hex HEX)
string(LENGTH "${hex}" digits)
math(EXPR size "${digits} / 2")
math(EXPR padded "(${size} + 3) / 4 * 4")
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE "${OUTPUT}" "#include <opdock/c/types.h>

__attribute__((used, aligned(4), section(\".note.opdock\"))) static const struct {
  uint32_t owner_size, text_size, type;
  char owner[8];
  unsigned char text[${padded}];
} note = {7, ${size}, OD_ABI_VERSION, \"opdock\", {${bytes}}};
")
