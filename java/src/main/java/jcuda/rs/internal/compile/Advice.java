package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Says what to leave out, when a source fails for what only nvcc and a host compiler have. */
final class Advice {
  private static final String GUARD = "put it between #ifndef __CUDACC_RTC__ and #endif";

  private Advice() {}

  /** For an installed header that is the host's, and whose errors would fill pages. Else null. */
  static String onHostHeader(Diagnostic first, Unit unit) {
    boolean isOfTheHost =
        first.says("JIT mode")
            || first.says("open source file")
            || first.says("\"std\" has no member");
    if (!isOfTheHost
        || lacksCudaHeader(first)
        || first.positions.size() != 1
        || isUsers(first, unit)
        || unit.isLeftToNvrtc) {
      return null;
    }
    List<String> suspects = new ArrayList<>(unit.foreign);
    suspects.removeIf(StandIns::knows);
    return suspects.isEmpty()
        ? null
        : "\nThat comes from <"
            + String.join("> or <", suspects)
            + ">, which needs a host compiler; leave its #include out, or "
            + GUARD
            + ".";
  }

  private static boolean lacksCudaHeader(Diagnostic error) {
    return error.heading.matches(
        ".*open source file \"((crt|nv|cub|cuda|thrust)/.*|curand_.*|mma.h)\".*");
  }

  private static boolean isUsers(Diagnostic error, Unit unit) {
    return unit.parts.stream().anyMatch(part -> part.title.equals(error.file()));
  }

  /** Sentences that each start a line, or nothing. */
  static String on(List<Diagnostic> errors, Unit unit, boolean needsHostCode) {
    Set<String> advice = new LinkedHashSet<>();
    if (needsHostCode) {
      advice.add(
          "The GPU's code uses host code that cannot run on the GPU; the first errors are there.");
    }
    for (Diagnostic error : errors) {
      if (lacksCudaHeader(error)) {
        advice.add(
            "That header of CUDA's is not installed with this NVRTC; install the toolkit, or"
                + " NVIDIA's package that has it, and name its folder with Source.includeFolder if"
                + " NVRTC is from elsewhere.");
      } else if (error.says("open source file") && isUsers(error, unit)) {
        advice.add(
            "If only host code needs that header, leave its #include out, or " + GUARD + ".");
      } else if (error.says("JIT mode")) {
        advice.add("That host code cannot be skipped; leave it out, or " + GUARD + ".");
      } else if (error.says("\"thrust\" has no member")
          || (error.says("\"cub\" has no member") && error.says("\"Device"))) {
        advice.add(
            "Thrust's algorithms and containers and CUB's Device calls need the host; leave them"
                + " out of the GPU's code, which can use CUB's Block and Warp classes.");
      } else if (error.says("\"std\" has no member")) {
        advice.add(
            "std::"
                + error.unknownName()
                + " has no version for the GPU; leave it out of the GPU's code.");
      } else if (error.says("separate compilation")
          || error.says("device-side kernel launch")
          || (error.says("Unresolved extern") && !needsHostCode)) {
        advice.add(
            "A kernel that launches kernels, or calls a function of another source, needs the"
                + " option -rdc=true or Source.link.");
      }
    }
    return advice.isEmpty() ? "" : "\n" + String.join("\n", advice);
  }
}
