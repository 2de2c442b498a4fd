package jcudars.differential;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A copy of some Java memory. Parts of it are written as the recorder does: {@code @offset:hex}.
 *
 * @param start where the Pointer points, from which offsets count
 */
public record Memory(byte[] bytes, int start, boolean readOnly) {
  private static final HexFormat HEX = HexFormat.of();

  Memory(byte[] bytes, int start) {
    this(bytes, start, false);
  }

  static Map<Integer, byte[]> runs(String text) {
    Map<Integer, byte[]> runs = new LinkedHashMap<>();
    for (String run : text.substring(1).split("@")) {
      String[] parts = run.split(":");
      runs.put(Integer.parseInt(parts[0]), HEX.parseHex(parts[1]));
    }
    return runs;
  }

  /** Whether all of the runs lie within it. */
  public boolean holds(String runs) {
    return runs(runs).entrySet().stream()
        .allMatch(
            run -> start >= 0 && start + run.getKey() + run.getValue().length <= bytes.length);
  }

  /** The same places as in the runs, with this memory's bytes. Beyond its end they are zero. */
  String read(String runs) {
    StringBuilder text = new StringBuilder();
    runs(runs)
        .forEach(
            (offset, run) -> {
              text.append('@').append(offset).append(':');
              for (int i = start + offset; i < start + offset + run.length; i++) {
                text.append(HEX.toHexDigits(at(i)));
              }
            });
    return text.toString();
  }

  Memory with(String runs) {
    byte[] copy = bytes.clone();
    runs(runs).forEach((offset, run) -> System.arraycopy(run, 0, copy, start + offset, run.length));
    return new Memory(copy, start);
  }

  /** The runs in which it differs from an earlier state. */
  String changesSince(Memory earlier) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      if (at(i) != earlier.at(i)) {
        if (i == 0 || at(i - 1) == earlier.at(i - 1)) {
          text.append('@').append(i - start).append(':');
        }
        text.append(HEX.toHexDigits(at(i)));
      }
    }
    return text.toString();
  }

  private byte at(int index) {
    return index < bytes.length ? bytes[index] : 0;
  }
}
