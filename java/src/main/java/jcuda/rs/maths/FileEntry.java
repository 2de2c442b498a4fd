package jcuda.rs.maths;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.Collectors;
import jcuda.rs.Type;

/** What a file's header says of one tensor. It passes to and from src/formats as a line of text. */
final class FileEntry {
  final String name;
  final Type type;
  final long[] shape;
  final long offset;
  final boolean isFortran;
  final boolean isBigEndian;

  FileEntry(String line) {
    String[] fields = line.split(" ", -1);
    type = Type.valueOf(fields[0]);
    isFortran = fields[1].contains("F");
    isBigEndian = fields[1].contains("B");
    offset = Long.parseLong(fields[2]);
    shape =
        Arrays.stream(fields[3].split(","))
            .filter(size -> !size.isEmpty())
            .mapToLong(Long::parseLong)
            .toArray();
    Shapes.lengthOf(shape);
    byte[] bytes = new byte[fields[4].length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(fields[4].substring(2 * i, 2 * i + 2), 16);
    }
    name = new String(bytes, UTF_8);
  }

  /** The offset counts from the end of the header. */
  static String lineFor(String name, Tensor tensor, long offset) {
    if (!UTF_8.newEncoder().canEncode(name)) {
      throw new IllegalArgumentException("The name " + name + " has half of a surrogate pair");
    }
    String shape =
        Arrays.stream(tensor.shape).mapToObj(Long::toString).collect(Collectors.joining(","));
    StringBuilder line = new StringBuilder(tensor.type + " - " + offset + " " + shape + " ");
    for (byte each : name.getBytes(UTF_8)) {
      line.append(Character.forDigit(each >> 4 & 15, 16)).append(Character.forDigit(each & 15, 16));
    }
    return line.append('\n').toString();
  }
}
