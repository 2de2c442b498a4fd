package jcudars.siblings;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jcudars.differential.Recorder;
import jcudars.harness.Api;

/** A C function as NVIDIA's header declares it. tools/test/recorder/maths.py has the format. */
record Signature(String symbol, Declaration result, List<Declaration> parameters) {
  /** A parameter or a result. */
  record Declaration(String name, String type, String shape) {
    /** Whether it points at a pointer that the function may change. */
    boolean receivesAddress() {
      return shape.startsWith("**") || shape.startsWith("*<");
    }

    boolean pointsAtConst() {
      return shape.startsWith("<");
    }

    boolean pointsAtVoid() {
      return shape.length() == 2 && shape.endsWith("v");
    }

    int size() {
      return sizeOf(shape);
    }

    /** The size of what it points at. That of void is 1. */
    int targetSize() {
      return sizeOf(shape.substring(1));
    }

    /** The offset of each member of the struct that it is or points at. */
    Map<String, Integer> members() {
      Map<String, Integer> offsets = new HashMap<>();
      Stream.of(shape.split(","))
          .skip(1)
          .map(member -> member.split("@"))
          .forEach(member -> offsets.put(member[0], Integer.valueOf(member[1])));
      return offsets;
    }

    private static int sizeOf(String shape) {
      int members = shape.indexOf(',');
      return switch (shape.charAt(0)) {
        case '*', '<', '[' -> Long.BYTES;
        case 'v' -> 1;
        default -> Integer.parseInt(shape, 1, members < 0 ? shape.length() : members, 10);
      };
    }
  }

  /** By the name that a C program calls. */
  static Map<String, Signature> of(Api api) {
    Map<String, Signature> found = new HashMap<>();
    for (String line : lines(api.key() + ".txt")) {
      String[] words = line.split(" ");
      List<Declaration> values =
          Stream.of(words)
              .skip(2)
              .map(word -> word.split(":"))
              .map(parts -> new Declaration(parts[0], parts[1], parts[2]))
              .toList();
      found.put(words[0], new Signature(words[1], values.get(0), values.subList(1, values.size())));
    }
    return found;
  }

  /** The symbols that this major version of CUDA has dropped. */
  static Set<String> goneFrom(int version) {
    return Set.copyOf(lines(version + "/gone.txt"));
  }

  boolean returnsStatus() {
    return result.type.matches(".*(Status|Result).*");
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(Recorder.mathsFolder().resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
