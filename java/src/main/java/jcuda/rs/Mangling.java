package jcuda.rs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jcuda.LibUtils;
import jcuda.rs.CType.Kind;

/**
 * Reads a kernel's parameter types from the name that the Itanium ABI gives to {@code
 * jcuda_sig<decltype(kernel)>}. Typedefs and template arguments are resolved in it.
 */
final class Mangling {
  static final String PROBE = "jcuda_sig";
  private static final String START = "_Z9" + PROBE + "IFv";

  private final String text;
  private int position = START.length();

  /** What {@code S_}, {@code S0_} and so on refer to. The first is the probe itself. */
  private final List<CType> seen = new ArrayList<>(Collections.singleton(named(PROBE)));

  private Mangling(String text) {
    this.text = text;
  }

  /** Null for a name with a part of the grammar that kernels seldom have. */
  static List<CType> parametersOf(String lowered) {
    if (!lowered.startsWith(START)) {
      return null;
    }
    Mangling reader = new Mangling(lowered);
    try {
      List<CType> types = reader.take("vE") ? Collections.emptyList() : reader.list();
      return lowered.substring(reader.position).equals("Evv") ? types : null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      return null;
    }
  }

  private List<CType> list() {
    List<CType> types = new ArrayList<>();
    while (!take("E")) {
      types.add(type());
    }
    return types;
  }

  private CType type() {
    if (take("P")) {
      return remember(type().pointer());
    }
    String qualifiers =
        (take("r") ? "__restrict__ " : "")
            + (take("V") ? "volatile " : "")
            + (take("K") ? "const " : "");
    if (!qualifiers.isEmpty()) {
      return remember(type().qualified(qualifiers.trim()));
    } else if (take("A")) {
      String length = upTo('_');
      return remember(named(type() + "[" + length + "]"));
    } else if (take("L")) {
      type();
      return named(upTo('E').replace('n', '-'));
    } else if (take("N")) {
      CType path = null;
      while (!take("E")) {
        path = step(path);
      }
      return path;
    } else if (Character.isLowerCase(text.charAt(position))) {
      return builtIn(text.charAt(position++));
    }
    CType name = step(null);
    return text.startsWith("I", position) ? step(name) : name;
  }

  /** Adds one part to a name: a scope, a word, or the arguments of a template. */
  private CType step(CType path) {
    if (take("I")) {
      String arguments = list().toString();
      return remember(named(path + "<" + arguments.substring(1, arguments.length() - 1) + ">"));
    } else if (take("St")) {
      return step(named("std"));
    } else if (take("S")) {
      String number = upTo('_');
      return seen.get(number.isEmpty() ? 0 : Integer.parseInt(number, 36) + 1);
    }
    int start = position;
    while (Character.isDigit(text.charAt(position))) {
      position++;
    }
    int length = Integer.parseInt(text.substring(start, position));
    String word = text.substring(position, position + length);
    position += length;
    return remember(named(path == null ? word : path + "::" + word));
  }

  private static CType builtIn(char code) {
    // As on the host, whose ABI the GPU follows.
    int longBytes = LibUtils.calculateOS() == LibUtils.OSType.WINDOWS ? 4 : 8;
    String[] names = {
      "char",
      "signed char",
      "short",
      "int",
      "long",
      "long long",
      "unsigned char",
      "unsigned short",
      "unsigned",
      "unsigned long",
      "unsigned long long"
    };
    int[] sizes = {1, 1, 2, 4, longBytes, 8, 1, 2, 4, longBytes, 8};
    int index = "casilxhtjmy".indexOf(code);
    if (index >= 0) {
      return new CType(
          names[index].startsWith("unsigned") ? Kind.UNSIGNED : Kind.SIGNED,
          names[index],
          sizes[index]);
    } else if (code == 'f' || code == 'd') {
      return code == 'f' ? new CType(Kind.REAL, "float", 4) : new CType(Kind.REAL, "double", 8);
    } else if (code == 'b' || code == 'v') {
      return code == 'b' ? new CType(Kind.BOOL, "bool", 1) : named("void");
    }
    throw new IllegalArgumentException();
  }

  private static CType named(String name) {
    return new CType(Kind.NAMED, name, 0);
  }

  private CType remember(CType type) {
    seen.add(type);
    return type;
  }

  private boolean take(String expected) {
    boolean found = text.startsWith(expected, position);
    position += found ? expected.length() : 0;
    return found;
  }

  private String upTo(char end) {
    String part = text.substring(position, text.indexOf(end, position));
    position += part.length() + 1;
    return part;
  }
}
