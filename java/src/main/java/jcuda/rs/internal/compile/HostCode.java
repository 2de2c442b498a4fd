package jcuda.rs.internal.compile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcuda.rs.internal.compile.Declaration.Extent;

/**
 * Leaves a source's host code out, since NVRTC refuses it. Lines and columns stay where they are.
 *
 * <p>First goes what the GPU's code never mentions. The rest is compiled as the GPU's, and cut only
 * where that fails. Nothing is cut that is marked for the GPU, or whose absence could change a
 * kernel in silence: so a kernel that needs what was cut does not compile.
 */
final class HostCode {
  /** The language calls these by itself. */
  private static final List<String> IMPLICIT = Arrays.asList("begin", "end", "get");

  private final Macros macros;
  private final Map<String, List<Declaration>> byFile = new HashMap<>();
  private final Map<String, int[]> lineStarts = new HashMap<>();
  private final Map<String, List<Declaration>> byName = new HashMap<>();
  private final Set<String> mentioned = new HashSet<>();

  /** Takes the expressions that name the wanted kernels. */
  HostCode(Unit unit, List<String> wanted) {
    macros = new Macros(unit);
    List<String> roots = new ArrayList<>(IMPLICIT);
    wanted.forEach(name -> Token.all(name).forEach(token -> roots.add(token.text)));
    for (Unit.Part part : unit.parts) {
      List<Declaration> declarations = new Outline(part.text, macros).declarations;
      // The log could not tell two files of one title apart.
      byFile.merge(part.title, declarations, (first, second) -> Collections.emptyList());
      lineStarts.put(part.title, lineStartsOf(part.text));
      for (Declaration each : declarations) {
        each.names.forEach(
            name -> byName.computeIfAbsent(name, any -> new ArrayList<>()).add(each));
        if (each.isForGpu || each.isUsedUnnamed || each.isIndispensable || each.names.isEmpty()) {
          roots.addAll(each.words);
        } else {
          each.extent = Extent.NOTHING;
        }
      }
    }
    mention(roots, false);
  }

  private static int[] lineStartsOf(String text) {
    int[] starts = new int[1 + (int) text.chars().filter(each -> each == '\n').count()];
    for (int line = 1; line < starts.length; line++) {
      starts[line] = text.indexOf('\n', starts[line - 1]) + 1;
    }
    return starts;
  }

  /** Brings back what these words may name, and all that it mentions. Returns whether any was. */
  private boolean mention(Collection<String> words, boolean areMissed) {
    boolean hasRestored = false;
    for (Deque<String> next = new ArrayDeque<>(words); !next.isEmpty(); ) {
      String word = next.poll();
      boolean isMissed = areMissed && words.contains(word);
      if (!mentioned.add(word) && !isMissed) {
        continue;
      }
      next.addAll(macros.bodyOf(word));
      for (Declaration each : byName.getOrDefault(word, Collections.emptyList())) {
        if (each.extent == Extent.NOTHING
            && each.errors.isEmpty()
            && (isMissed || !each.isMutable)) {
          each.extent = Extent.ALL;

          if (each.launchesKernels && each.body >= 0) {
            each.extent = each.isQualified ? Extent.NOTHING : Extent.HEAD;
          } else {
            each.words.stream().filter(other -> !mentioned.contains(other)).forEach(next::add);
          }
          hasRestored |= each.extent != Extent.NOTHING;
        }
      }
    }
    return hasRestored;
  }

  /** Whether the error is in code that is no longer shown to the compiler. */
  boolean isGone(Diagnostic error) {
    List<Declaration> around =
        error.positions.isEmpty() ? Collections.emptyList() : at(error.positions.get(0));
    return !around.isEmpty() && around.stream().allMatch(each -> each.extent != Extent.ALL);
  }

  /** A macro may paste a name together, which then was never seen. */
  boolean restoreFor(List<Diagnostic> errors) {
    List<String> names = new ArrayList<>();
    errors.stream().map(Diagnostic::unknownName).filter(name -> name != null).forEach(names::add);
    return mention(new HashSet<>(names), true);
  }

  /** Cuts the host code that has these errors, and returns whether there was any. */
  boolean cutFor(List<Diagnostic> errors) {
    Map<Declaration, Extent> cuts = new HashMap<>();
    for (Diagnostic error : errors) {
      for (Diagnostic.Position position : error.positions) {
        for (Declaration each : at(position)) {
          Declaration member = memberAt(each, offsetOf(position));
          Extent less = lessOf(member, offsetOf(position));
          if (less == null && each != member && !each.isForGpu) {
            member = each;
            less = lessOf(each, -1);
          }
          if (less != null) {
            member.errors.add(error);
            cuts.merge(member, less, (one, other) -> one == other ? one : Extent.NOTHING);
          }
        }
      }
    }
    cuts.forEach((declaration, extent) -> declaration.extent = extent);
    return !cuts.isEmpty();
  }

  /** Null if no more of it may be cut. */
  private static Extent lessOf(Declaration declaration, int error) {
    if (declaration.isForGpu || declaration.extent == Extent.NOTHING) {
      return null;
    }
    boolean isInBody = declaration.body >= 0 && (error < 0 || error >= declaration.body);
    if (isInBody && declaration.extent == Extent.ALL && !declaration.isQualified) {
      return Extent.HEAD;
    }
    return declaration.isIndispensable ? null : Extent.NOTHING;
  }

  private static Declaration memberAt(Declaration outer, int offset) {
    for (Declaration member : outer.members) {
      if (member.start <= offset && offset < member.end) {
        return memberAt(member, offset);
      }
    }
    return outer;
  }

  /** The index of the position in its file, or -1. Without a column, that of the line's end. */
  private int offsetOf(Diagnostic.Position position) {
    int[] starts = lineStarts.get(position.file);
    if (starts == null || position.line < 1 || position.line > starts.length) {
      return -1;
    }
    int last = position.line < starts.length ? starts[position.line] - 2 : Integer.MAX_VALUE;
    return position.column < 0 ? last : Math.min(last, starts[position.line - 1] + position.column);
  }

  /** The declaration at the position, or else those on its line. */
  private List<Declaration> at(Diagnostic.Position position) {
    int offset = offsetOf(position);
    List<Declaration> onLine = new ArrayList<>();
    for (Declaration each :
        offset < 0 ? Collections.<Declaration>emptyList() : byFile.get(position.file)) {
      if (position.column >= 0 && each.start <= offset && offset < each.end) {
        return Collections.singletonList(each);
      } else if (each.start <= offset
          && each.end > lineStarts.get(position.file)[position.line - 1]) {
        onLine.add(each);
      }
    }
    return onLine;
  }

  /** The errors of code that was cut, and that these errors show to be needed. */
  Set<Diagnostic> causesOf(List<Diagnostic> errors) {
    Map<String, List<Diagnostic>> causes = new HashMap<>();
    Deque<Declaration> all = new ArrayDeque<>();
    byFile.values().forEach(all::addAll);
    for (Declaration each; (each = all.poll()) != null; all.addAll(each.members)) {
      for (String name : each.names) {
        causes.computeIfAbsent(name, any -> new ArrayList<>()).addAll(each.errors);
      }
    }
    Set<Diagnostic> found = new LinkedHashSet<>();
    for (Deque<Diagnostic> next = new ArrayDeque<>(errors); !next.isEmpty(); ) {
      for (String name : next.poll().names()) {
        causes.getOrDefault(name, Collections.emptyList()).stream()
            .filter(found::add)
            .forEach(next::add);
      }
    }
    return found;
  }

  /** The part's text with spaces for what is left out. Its macros and conditions stay. */
  String textOf(Unit.Part part) {
    char[] text = part.text.toCharArray();
    Deque<Declaration> all = new ArrayDeque<>(byFile.get(part.title));
    boolean[] isCut = new boolean[text.length];
    for (Declaration each; (each = all.poll()) != null; ) {
      if (each.extent == Extent.ALL) {
        all.addAll(each.members);
        continue;
      }
      int from = each.extent == Extent.HEAD ? each.body : each.start;
      for (int i = from; i < each.end; i++) {
        isCut[i] = true;
        text[i] = text[i] == '\n' ? '\n' : ' ';
      }
      text[from] = each.extent == Extent.HEAD ? ';' : ' ';
    }
    for (Token directive : Token.directives(part.text)) {
      List<Token> parts = directive.parts();
      if (isCut[directive.start]
          && (parts.isEmpty() || !parts.get(0).text.matches("include|pragma"))) {
        directive.text.getChars(0, directive.text.length(), text, directive.start);
      }
    }
    return new String(text);
  }
}
