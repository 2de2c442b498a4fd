package jcudars.coverage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Reads what a 64-bit little-endian ELF library exports. Offsets have the format's own names. */
final class ElfExports {
  private static final int E_SHOFF = 40;
  private static final int SH_TYPE = 4;
  private static final int SH_OFFSET = 24;
  private static final int SH_SIZE = 32;
  private static final int SH_LINK = 40;
  private static final int SHT_DYNSYM = 11;
  private static final int ST_INFO = 4;
  private static final int ST_SHNDX = 6;
  private static final int SECTION_BYTES = 64;
  private static final int SYMBOL_BYTES = 24;

  private ElfExports() {}

  static Set<String> of(Path library) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(library)).order(ByteOrder.LITTLE_ENDIAN);
    int sections = (int) file.getLong(E_SHOFF);
    int table = sections;
    while (file.getInt(table + SH_TYPE) != SHT_DYNSYM) {
      table += SECTION_BYTES;
    }
    int names =
        (int) file.getLong(sections + file.getInt(table + SH_LINK) * SECTION_BYTES + SH_OFFSET);
    int start = (int) file.getLong(table + SH_OFFSET);
    int end = start + (int) file.getLong(table + SH_SIZE);

    Set<String> exports = new TreeSet<>();
    for (int symbol = start; symbol < end; symbol += SYMBOL_BYTES) {
      boolean isDefined = file.getShort(symbol + ST_SHNDX) != 0;
      boolean isLocal = file.get(symbol + ST_INFO) >> 4 == 0;
      if (isDefined && !isLocal) {
        exports.add(textAt(file, names + file.getInt(symbol)));
      }
    }
    return exports;
  }

  private static String textAt(ByteBuffer file, int start) {
    StringBuilder text = new StringBuilder();
    for (int at = start; file.get(at) != 0; at++) {
      text.append((char) file.get(at));
    }
    return text.toString();
  }
}
