package jcuda.rs.internal.compile;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The definitions that nvcc has and NVRTC lacks. One is given only once the compiler has missed it,
 * and taken back if it collides: so it never stands in the way of the user's own, and costs a
 * source that does without nothing.
 */
final class Prelude {
  /** The name in the log of all that we add. */
  static final String FILE = "__jcuda_prelude";

  private static final String BASE =
      "#define __JCUDA_RS__ 1\n"
          + "#ifdef __LP64__\n#define __JCUDA_LONG_MAX 9223372036854775807L\n"
          + "#else\n#define __JCUDA_LONG_MAX 2147483647L\n#endif\n";

  /** C++ computes in double when an argument is an integer, or when two differ. */
  private static final String REAL =
      "template <class __T, class = decltype(__T() % 1), class = decltype((__T) 1.)>"
          + " __device__ auto @(__T __x) -> decltype(@(1.)) { return @((double) __x); }\n";

  private static final String REALS =
      "template <class __T, class __U, class = decltype(__T() + __U() + 1. < 1.)>"
          + " __device__ double @(__T __x, __U __y) { return @((double) __x, (double) __y); }\n";

  private static final Pattern COLLISION =
      Pattern.compile("redeclar|already been|incompatible with|conflicts with");

  private final Unit unit;

  /** By name, with "std::" where it is in that namespace. */
  private final Map<String, String> given = new LinkedHashMap<>();

  private final Set<String> withdrawn = new HashSet<>();

  /** Whether a definition was taken back for want of libcu++. */
  boolean lacksHeaders;

  Prelude(Unit unit) {
    this.unit = unit;
  }

  /** What comes before the source. Each definition is a file of its own in the log. */
  String text() {
    StringBuilder text = new StringBuilder(BASE);
    given.forEach(
        (name, lines) -> text.append("#line 1 \"" + FILE + " " + name + "\"\n").append(lines));
    return text.toString();
  }

  /** The stand-ins that neither the user's headers nor those in these folders make needless. */
  Map<String, String> headers(List<Path> folders) {
    Map<String, String> headers = new LinkedHashMap<>();
    StandIns.HEADERS.forEach(
        (name, lines) -> {
          boolean isInstalled =
              StandIns.SPARE.contains(name)
                  && folders.stream().anyMatch(folder -> Files.exists(folder.resolve(name)));
          if (!isInstalled && !unit.hasOwn(name)) {
            StringBuilder text = new StringBuilder("#pragma once\n");
            lines.stream()
                .filter(line -> !withdrawn.contains(StandIns.nameIn(line)))
                .forEach(line -> text.append(guarded(line)));
            headers.put(name, text.toString());
          }
        });
    return headers;
  }

  private static String guarded(String line) {
    String name = StandIns.nameIn(line);
    return name == null ? line + "\n" : "#ifndef " + name + "\n" + line + "\n#endif\n";
  }

  /** Returns whether any of the errors may now be gone. */
  boolean mend(List<Diagnostic> errors) {
    boolean hasChanged = false;
    for (Diagnostic error : errors) {
      if (error.file().startsWith(FILE + " ") && error.positions.size() == 1) {
        lacksHeaders |= error.says("open source file");
        hasChanged |= withdraw(error.file().substring(FILE.length() + 1));
      } else if (COLLISION.matcher(error.heading).find()) {
        for (String name : error.names()) {
          hasChanged |=
              (given.containsKey(name) || StandIns.DEFINITIONS.containsKey(name)) && withdraw(name);
        }
      } else if (error.says("more than one instance of overloaded function")
          && !error.names().isEmpty()) {
        String name = error.names().get(error.names().get(0).equals("std") ? 1 : 0);
        hasChanged |= giveOverloads(name);
      } else if (error.says("\"register\" storage class")) {
        // C++17 has dropped the word, which nvcc only warns of.
        hasChanged |= give("register", "#define register\n");
      } else if (error.unknownName() != null) {
        hasChanged |= giveMissing(error.unknownName(), error);
      }
    }
    return hasChanged;
  }

  private boolean withdraw(String name) {
    given.remove(name);
    return withdrawn.add(name);
  }

  private boolean give(String name, String lines) {
    return !withdrawn.contains(name) && given.putIfAbsent(name, lines) == null;
  }

  private boolean giveMissing(String name, Diagnostic error) {
    boolean isInStd = error.says("\"std\" has no member");
    if (!isInStd && error.says("has no member")) {
      return false;
    }
    String line = StandIns.DEFINITIONS.get(name);
    boolean hasGiven = line != null && give(name, guarded(line));
    boolean opensStd =
        unit.parts.stream()
            .anyMatch(
                part -> Pattern.compile("using\\s+namespace\\s+std\\b").matcher(part.text).find());
    return isInStd || (line == null && opensStd) ? giveFromStd(name) | hasGiven : hasGiven;
  }

  private boolean giveOverloads(String name) {
    String rule = Rules.of(name);
    if (!rule.startsWith("real")
        || !give(name, (rule.equals("real") ? REAL : REALS).replace("@", name))) {
      return false;
    }
    // A using-declaration takes only the overloads that come before it.
    String using = given.remove("std::" + name);
    return using == null || give("std::" + name, using);
  }

  private boolean giveFromStd(String name) {
    String rule = Rules.of(name);
    String using = "namespace std { using ::%s; }\n";
    if (rule.isEmpty() || rule.startsWith("namespace")) {
      return !rule.isEmpty() && give("std::" + name, rule + "\n");
    }
    boolean isGlobal = rule.startsWith("real") || rule.equals("global");
    // libcu++'s functions of these names take complex numbers too.
    boolean isOfComplex =
        unit.foreign.contains("complex") && name.matches("abs|exp|log|sqrt|pow|sin|cos|tan");
    if (isGlobal && !isOfComplex) {
      return give("std::" + name, String.format(using, name));
    }
    String header = "cuda/std/" + (isGlobal ? "complex" : rule);
    // Before CCCL 3.1 the algorithms have only a private header.
    String include =
        rule.equals("algorithm")
            ? "#if __has_include(<cuda/std/algorithm>)\n"
                + "#include <cuda/std/algorithm>\n"
                + "#else\n"
                + "#include <cuda/std/__algorithm_>\n"
                + "#endif\n"
            : "#include <" + header + ">\n";
    return give("std::" + name, include + String.format(using, "cuda::std::" + name));
  }

  /** The lines of std.txt. */
  private static final class Rules {
    private static final List<Pattern> NAMES = new ArrayList<>();
    private static final List<String> MEANINGS = new ArrayList<>();

    static {
      for (String line : Resource.read("std.txt").split("\n")) {
        if (!line.isEmpty() && !line.startsWith("//")) {
          NAMES.add(Pattern.compile(line.split(" :: ", 2)[0]));
          MEANINGS.add(line.split(" :: ", 2)[1]);
        }
      }
    }

    /** Empty if there is none. */
    static String of(String name) {
      for (int i = 0; i < NAMES.size(); i++) {
        if (NAMES.get(i).matcher(name).matches()) {
          return MEANINGS.get(i);
        }
      }
      return "";
    }
  }
}
