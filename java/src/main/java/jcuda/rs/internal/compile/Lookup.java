package jcuda.rs.internal.compile;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Ways to learn a kernel's symbol and types, from the one that tells most. See probes.cuh. */
enum Lookup {
  MEASURED,
  /** For a name that a function with a result has too. */
  AMONG_OVERLOADS,
  /** For a pointer to a template that cannot be instantiated, and so not measured. */
  NAMED,
  /** For a name that only the compiled code can tell from that of another function. */
  BY_SYMBOL,
  /** For the expressions of {@link Layouts}. */
  AS_WRITTEN;

  /** The C++ for the function type of a kernel. */
  static String typeOf(String name) {
    return "decltype(__jcuda_kernel(" + name + "))::__type";
  }

  List<String> expressionsFor(String written) {
    // NVRTC's manual writes a kernel's name as its address.
    String name = written.replaceFirst("^\\s*&", "");
    String type = this == AMONG_OVERLOADS ? typeOf(name) : "decltype(" + name + ")";
    String named = Mangling.PROBE + "<" + type + ">";
    String measured = Mangling.PROBE + "<__jcuda_measured<" + type + ">::__type>";
    switch (this) {
      case MEASURED:
        return Arrays.asList(name, named, measured);
      case AMONG_OVERLOADS:
        return Arrays.asList("(" + type + " *)" + name, named, measured);
      case NAMED:
        return Arrays.asList(name, named);
      case BY_SYMBOL:
        return Collections.emptyList();
      default:
        return Collections.singletonList(name);
    }
  }

  /** Takes what the expressions gave. Null if the code has no such kernel, or several. */
  Compiled.Entry entryFor(String name, List<String> symbols, byte[] code) {
    if (this == BY_SYMBOL) {
      List<String> found =
          Symbols.of(code).kernels.stream()
              .filter(each -> Mangling.nameOf(each).equals(name.trim()))
              .collect(Collectors.toList());
      return found.size() == 1 ? new Compiled.Entry(found.get(0), "", "") : null;
    }
    return new Compiled.Entry(
        symbols.get(0),
        symbols.size() > 1 ? symbols.get(1) : "",
        symbols.size() > 2 ? symbols.get(2) : "");
  }
}
