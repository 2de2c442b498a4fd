package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One message in NVRTC's log, with the lines that belong to it. */
final class Diagnostic {
  private static final Pattern START =
      Pattern.compile(
          "(?:(\\S.*?)\\((\\d{1,9})\\)|At end of source|nvrtc|ptxas[^:]*?):? +"
              + "((?:catastrophic |internal )?error|warning|remark|fatal|info)[^:]*:.*");
  private static final Pattern SUMMARY =
      Pattern.compile(
          "\\d+ (catastrophic )?errors? .*|Compilation terminated.|Remark: The warnings .*");
  private static final Pattern CONTEXT =
      Pattern.compile("(?m)(?:instantiation|generation) of .* at line (\\d{1,9})(?: of (.*))?$");
  private static final Pattern CARET = Pattern.compile("(?m)^  ([ \t]*)\\^$");
  private static final Pattern QUOTED = Pattern.compile("[\"']([^\"'\n]+)[\"']");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

  /** A line of a file. The column counts from 0, and is -1 if it is not known. */
  static final class Position {
    final String file;
    final int line;
    final int column;

    Position(String file, int line, int column) {
      this.file = file;
      this.line = line;
      this.column = column;
    }
  }

  final boolean isError;

  /** Its first line, and all of it. */
  final String heading;

  final String text;

  /** Where it is, and then what had the templates there instantiated. */
  final List<Position> positions = new ArrayList<>();

  private Diagnostic(String text) {
    this.text = text;
    heading = text.split("\n", 2)[0];
    Matcher start = START.matcher(heading);
    boolean isKnown = start.matches();
    isError = isKnown ? start.group(3).matches(".*error|fatal") : heading.contains("error");
    if (isKnown && start.group(1) != null) {
      Matcher caret = CARET.matcher(text);
      int column = caret.find() ? caret.group(1).length() : -1;
      positions.add(new Position(start.group(1), Integer.parseInt(start.group(2)), column));
      for (Matcher context = CONTEXT.matcher(text); context.find(); ) {
        String file = context.group(2) == null ? start.group(1) : context.group(2);
        positions.add(new Position(file, Integer.parseInt(context.group(1)), -1));
      }
    }
  }

  static List<Diagnostic> allIn(String log) {
    List<Diagnostic> all = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (String line : (log + "\nnvrtc: info: the end").split("\n")) {
      if (START.matcher(line).matches()) {
        if (!text.toString().trim().isEmpty()) {
          all.add(new Diagnostic(text.toString().trim()));
        }
        text.setLength(0);
      }
      if (!SUMMARY.matcher(line).matches()) {
        text.append(line).append('\n');
      }
    }
    return all;
  }

  String file() {
    return positions.isEmpty() ? "" : positions.get(0).file;
  }

  boolean says(String words) {
    return heading.contains(words);
  }

  /** The identifiers that its first line quotes. ptxas quotes a function's symbol. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (Matcher quoted = QUOTED.matcher(heading); quoted.find(); ) {
      for (Matcher word = WORD.matcher(Mangling.nameOf(quoted.group(1))); word.find(); ) {
        names.add(word.group());
      }
    }
    return names;
  }

  /** The name that the compiler does not know, or null. */
  String unknownName() {
    List<String> names = names();
    boolean isUnknown =
        says("is undefined") || says("has no member") || says("global scope has no");
    if (isUnknown && !names.isEmpty()) {
      return names.get(names.size() - 1);
    }
    int end = heading.indexOf(" is not a template");
    return end < 0
        ? null
        : heading.substring(heading.lastIndexOf(' ', end - 1) + 1, end).replace("\"", "");
  }
}
