package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.List;

/** A token of C++, or a whole preprocessor directive. Any text can be split, however wrong. */
final class Token {
  enum Kind {
    WORD,
    LITERAL,
    MARK,
    DIRECTIVE
  }

  private static final String PAIRS = " :: == != <= >= -> ";
  private static final String RAW_PREFIXES = " R LR uR UR u8R ";
  private static final int LONGEST_RAW_DELIMITER = 16;

  final Kind kind;
  final String text;

  /** Its first character's index in the file. */
  final int start;

  private Token(Kind kind, String text, int start) {
    this.kind = kind;
    this.text = text;
    this.start = start;
  }

  int end() {
    return start + text.length();
  }

  boolean is(String other) {
    return text.equals(other);
  }

  /** The tokens of a file, without its comments. */
  static List<Token> all(String file) {
    return split(file, 0, 0, true, false);
  }

  static List<Token> directives(String file) {
    return split(file, 0, 0, true, true);
  }

  /** The tokens of this directive, after its {@code #}. */
  List<Token> parts() {
    return split(text, 1, start, false, false);
  }

  private static List<Token> split(
      String text, int from, int base, boolean findsDirectives, boolean onlyThose) {
    List<Token> tokens = new ArrayList<>();
    boolean startsLine = true;
    for (int at = from, end; at < text.length(); at = end) {
      char first = text.charAt(at);
      end = endOfSpace(text, at);
      if (end > at) {
        startsLine |= first == '\n';
        continue;
      }
      boolean isDirective = first == '#' && startsLine && findsDirectives;
      end = isDirective ? endOfDirective(text, at) : endOfToken(text, at);
      startsLine = false;
      if (isDirective || !onlyThose) {
        Kind kind = isDirective ? Kind.DIRECTIVE : kindOf(first, text.charAt(end - 1));
        tokens.add(new Token(kind, text.substring(at, end), base + at));
      }
    }
    return tokens;
  }

  private static Kind kindOf(char first, char last) {
    if (first == '"' || first == '\'' || last == '"' || Character.isDigit(first)) {
      return Kind.LITERAL;
    }
    return isOfWord(first) ? Kind.WORD : Kind.MARK;
  }

  /** Passes one space, comment or joint of two lines, if one starts here. */
  private static int endOfSpace(String text, int at) {
    char first = text.charAt(at);
    if (first <= ' ') {
      return at + 1;
    } else if (first == '\\') {
      return text.startsWith("\n", at + 1) ? at + 2 : at;
    } else if (first == '/' && text.startsWith("*", at + 1)) {
      return after(text, "*/", at + 2);
    } else if (first == '/' && text.startsWith("/", at + 1)) {
      int end = text.indexOf('\n', at);
      while (end > 0 && text.charAt(end - 1) == '\\') {
        end = text.indexOf('\n', end + 1);
      }
      return end < 0 ? text.length() : end;
    }
    return at;
  }

  private static int endOfDirective(String text, int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) != '\n') {
      int end = endOfSpace(text, at);
      at = end > at ? end : endOfToken(text, at);
    }
    return at;
  }

  private static int endOfToken(String text, int start) {
    char first = text.charAt(start);
    int end = start + 1;
    if (first == '"' || first == '\'') {
      while (end < text.length() && text.charAt(end) != first && text.charAt(end) != '\n') {
        end += text.charAt(end) == '\\' ? 2 : 1;
      }
      return end < text.length() && text.charAt(end) == first
          ? end + 1
          : Math.min(end, text.length());
    } else if (!isOfWord(first)) {
      boolean isPair =
          end < text.length()
              && ":=>".indexOf(text.charAt(end)) >= 0
              && PAIRS.contains(text.substring(start, end + 1));
      return isPair ? end + 1 : end;
    }
    boolean isNumber = Character.isDigit(first);
    while (end < text.length()
        && (isOfWord(text.charAt(end)) || (isNumber && ".'".indexOf(text.charAt(end)) >= 0))) {
      end++;
    }
    if (text.startsWith("\"", end)
        && RAW_PREFIXES.contains(" " + text.substring(start, end) + " ")) {
      String opening =
          text.substring(end + 1, Math.min(text.length(), end + 2 + LONGEST_RAW_DELIMITER));
      int length = opening.indexOf('(');
      return length < 0
          ? end
          : after(text, ")" + opening.substring(0, length) + "\"", end + length + 2);
    }
    return end;
  }

  private static int after(String text, String end, int from) {
    int found = text.indexOf(end, from);
    return found < 0 ? text.length() : found + end.length();
  }

  private static boolean isOfWord(char letter) {
    return letter == '_' || letter == '$' || letter > 127 || Character.isLetterOrDigit(letter);
  }
}
