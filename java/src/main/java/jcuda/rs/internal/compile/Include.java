package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.List;

/** A header's name in an {@code #include} or a {@code __has_include}. */
final class Include {
  /** Null if a macro gives it. */
  final String name;

  final boolean isQuoted;

  /** Where the name stands in the file, with its quotes or brackets. */
  final int start;

  final int end;

  private Include(String name, boolean isQuoted, int start, int end) {
    this.name = name;
    this.isQuoted = isQuoted;
    this.start = start;
    this.end = end;
  }

  /** All of a file, in order, whichever way its conditions go. */
  static List<Include> allIn(String file) {
    List<Include> found = new ArrayList<>();
    if (!file.contains("include") && !file.contains("\\\n")) {
      return found;
    }
    for (Token directive : Token.directives(file)) {
      String joined = directive.text.replace("\\\n", "");
      if (!joined.contains("include")) {
        continue;
      }
      if (!directive.text.contains("include")) {
        found.add(new Include(null, false, directive.start, directive.end()));
      }
      List<Token> parts = directive.parts();
      for (int i = 0; i + 1 < parts.size(); i++) {
        if (i == 0 && parts.get(0).is("include")) {
          found.add(at(directive, parts.get(1).start));
        } else if (parts.get(i).is("__has_include")
            && parts.get(i + 1).is("(")
            && i + 2 < parts.size()) {
          found.add(at(directive, parts.get(i + 2).start));
        } else if (i == 0 && parts.get(0).is("include_next")) {
          found.add(new Include(null, false, directive.start, directive.end()));
        }
      }
    }
    found.removeIf(each -> "".equals(each.name));
    return found;
  }

  private static Include at(Token directive, int start) {
    int from = start - directive.start;
    char opening = directive.text.charAt(from);
    if (opening != '"' && opening != '<') {
      return new Include(null, false, start, start);
    }
    int to = directive.text.indexOf(opening == '<' ? '>' : '"', from + 1);
    String name = to < 0 ? "" : directive.text.substring(from + 1, to);
    return new Include(
        name.contains("\n") ? null : name, opening == '"', start, directive.start + to + 1);
  }
}
