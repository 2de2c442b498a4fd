package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Our own versions of the headers that NVRTC lacks. headers.txt has them, and says how. */
final class StandIns {
  /** The lines of each header. */
  static final Map<String, List<String>> HEADERS = new LinkedHashMap<>();

  /** The headers that give way to an installed one. */
  static final Set<String> SPARE = new HashSet<>();

  /** The line that defines each name. */
  static final Map<String, String> DEFINITIONS = new HashMap<>();

  static {
    List<String> lines = new ArrayList<>();
    boolean followsNames = false;
    for (String line : Resource.read("headers.txt").split("\n")) {
      if (line.startsWith("[")) {
        lines = followsNames ? lines : new ArrayList<>();
        for (String name : line.substring(1, line.length() - 1).split(" ")) {
          HEADERS.put(name, lines);
          if (line.startsWith("[?")) {
            SPARE.add(name);
          }
        }
      } else if (!line.isEmpty() && !line.startsWith("//")) {
        lines.add(line);
        DEFINITIONS.put(nameIn(line), line);
      }
      followsNames = line.startsWith("[");
    }
    HEADERS.remove("?");
    DEFINITIONS.remove(null);
  }

  private StandIns() {}

  static boolean knows(String header) {
    return HEADERS.containsKey(header);
  }

  /** The name that a line defines, or null. */
  static String nameIn(String line) {
    if (line.startsWith("#define ")) {
      return line.split(" ")[1].split("\\(")[0];
    }
    return line.startsWith("typedef ")
        ? line.substring(line.lastIndexOf(' ') + 1, line.length() - 1)
        : null;
  }
}
