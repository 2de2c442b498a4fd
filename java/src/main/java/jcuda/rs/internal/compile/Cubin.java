package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The sections of a cubin, a 64-bit ELF file. A damaged one gives an unchecked exception. */
final class Cubin {
  private static final int HEADER_BYTES = 64;

  private final byte[] code;
  private final ByteBuffer file;

  Cubin(byte[] code) {
    this.code = code;
    file = ByteBuffer.wrap(code).order(ByteOrder.LITTLE_ENDIAN);
  }

  static boolean is(byte[] code) {
    return code.length > HEADER_BYTES
        && code[0] == 0x7f
        && code[1] == 'E'
        && code[2] == 'L'
        && code[3] == 'F';
  }

  int sectionCount() {
    return file.getChar(0x3c);
  }

  String nameOf(int section) {
    return text(content(file.getChar(0x3e)), file.getInt(headerOf(section)));
  }

  /** Empty if there is no such section. */
  ByteBuffer section(String name) {
    for (int i = 0; i < sectionCount(); i++) {
      if (nameOf(i).equals(name)) {
        return content(i);
      }
    }
    return ByteBuffer.allocate(0);
  }

  private ByteBuffer content(int section) {
    int header = headerOf(section);
    int start = Math.toIntExact(file.getLong(header + 24));
    return ByteBuffer.wrap(code, start, Math.toIntExact(file.getLong(header + 32)))
        .slice()
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  private int headerOf(int section) {
    return Math.toIntExact(file.getLong(0x28)) + section * HEADER_BYTES;
  }

  /** The text that starts at this index and ends at a NUL. */
  static String text(ByteBuffer section, int start) {
    int end = start;
    while (section.get(end) != 0) {
      end++;
    }
    return new String(section.array(), section.arrayOffset() + start, end - start, UTF_8);
  }
}
