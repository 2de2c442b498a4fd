package jcuda.rs.check;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes maps, lists, strings, numbers and booleans as JSON, in ASCII to suit any console. */
final class Json {
  private Json() {}

  static String of(Object value) {
    if (value instanceof Map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      ((Map<?, ?>) value).forEach((name, member) -> members.add(of(name) + ":" + of(member)));
      return members.toString();
    }
    if (value instanceof List) {
      StringJoiner elements = new StringJoiner(",", "[", "]");
      ((List<?>) value).forEach(element -> elements.add(of(element)));
      return elements.toString();
    }
    return value instanceof String ? quoted((String) value) : String.valueOf(value);
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c == '"' || c == '\\') {
        json.append('\\').append(c);
      } else if (c < ' ' || c > '~') {
        json.append(String.format("\\u%04x", (int) c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
