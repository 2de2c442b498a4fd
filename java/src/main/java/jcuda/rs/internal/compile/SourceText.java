package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Makes a source the same text however it was saved. */
final class SourceText {
  private SourceText() {}

  static String cleaned(String text) {
    int end = text.length();
    // The marks with which C and DOS end a text.
    while (end > 0 && (text.charAt(end - 1) == 0 || text.charAt(end - 1) == 0x1a)) {
      end--;
    }
    String bare = text.substring(text.startsWith("\uFEFF") ? 1 : 0, end);
    return bare.indexOf('\r') < 0 ? bare : bare.replace("\r\n", "\n").replace('\r', '\n');
  }

  /**
   * Reads UTF-8. Comments may hold anything, since they do not reach the kernel.
   *
   * @throws IllegalArgumentException with the file, the line and the cause
   */
  static String decoded(byte[] bytes, Object file) {
    String whole = new String(bytes, UTF_8);
    String text = cleaned(whole);
    if (text.indexOf(0) >= 0) {
      throw new IllegalArgumentException(
          file + " has NUL characters, as a binary or a text in UTF-16 has; save it as UTF-8");
    }
    if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(bytes, whole.getBytes(UTF_8))) {
      for (Token token : Token.all(text)) {
        for (Token part :
            token.kind == Token.Kind.DIRECTIVE ? token.parts() : Arrays.asList(token)) {
          if (part.text.indexOf('\uFFFD') >= 0) {
            long line = 1 + text.chars().limit(part.start).filter(each -> each == '\n').count();
            throw new IllegalArgumentException(
                file
                    + "("
                    + line
                    + ") has a letter that is not UTF-8, perhaps Latin-1; save it as UTF-8");
          }
        }
      }
    }
    return text;
  }

  /** The text as a string literal of one line. */
  static String quoted(String text) {
    return '"' + oneLine(text).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  static String oneLine(String text) {
    return text.replace('\n', ' ').replace('\r', ' ');
  }
}
