package jcuda.rs.internal.compile;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import jcuda.rs.internal.compile.CType.Kind;

/** Reads names and types from symbols, which follow the Itanium ABI on every system. */
final class Mangling {
  /** In the symbol of {@code PROBE<decltype(kernel)>}, typedefs and templates are resolved. */
  static final String PROBE = "__jcuda_signature";

  /** What the measuring probe has in the place of a class or an enum. */
  private static final String MEASURE = "__jcuda_some";

  private static final int DEEPEST = 100;

  /** As on the host, whose ABI the GPU follows. */
  private static final int LONG_BYTES = File.separatorChar == '\\' ? 4 : 8;

  private static final String CODES = "casilxhtjmy";
  private static final int[] SIZES = {1, 1, 2, 4, LONG_BYTES, 8, 1, 2, 4, LONG_BYTES, 8};
  private static final String[] NAMES = {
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

  private final String text;
  private int position;
  private int depth;

  /** What {@code S_}, {@code S0_} and so on refer to, and {@code T_} and so on. */
  private final List<CType> seen = new ArrayList<>();

  private List<CType> lastArguments;
  private List<CType> templateArguments;

  private Mangling(String text) {
    this.text = text;
  }

  /** The name that the source gives to a function or a variable, or else the symbol itself. */
  static String nameOf(String symbol) {
    Mangling reader = new Mangling(symbol);
    try {
      return reader.take("_Z") ? reader.name().toString() : symbol;
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      return symbol;
    }
  }

  /**
   * The parameters of a kernel, from its own symbol or a probe's. The list ends with null where a
   * part of the grammar begins that kernels seldom have.
   */
  static List<CType> parametersOf(String symbol) {
    Mangling reader = new Mangling(symbol);
    List<CType> types = new ArrayList<>();
    try {
      boolean isProbe = reader.take("_Z" + PROBE.length() + PROBE + "IFv");
      if (isProbe) {
        reader.remember(CType.named(PROBE));
      } else {
        reader.passName();
      }
      boolean hasNone = reader.take("v");
      while (isProbe ? !reader.take("E") : reader.position < symbol.length()) {
        require(!hasNone);
        types.add(reader.type());
      }
      require(hasNone || !types.isEmpty());
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      types.add(null);
    }
    return types;
  }

  private void passName() {
    require(take("_Z"));
    boolean isTemplate = name().toString().endsWith(">");
    // A function's own name is no type, and a template's result comes before its parameters.
    seen.remove(seen.size() - 1);
    if (isTemplate) {
      templateArguments = lastArguments;
      require(take("v"));
    }
  }

  private CType type() {
    require(++depth < DEEPEST);
    CType type = anyType();
    depth--;
    return type;
  }

  private CType anyType() {
    String qualifiers =
        (take("r") ? "__restrict__ " : "")
            + (take("V") ? "volatile " : "")
            + (take("K") ? "const " : "");
    if (!qualifiers.isEmpty()) {
      return remember(type().qualified(qualifiers.trim()));
    } else if (take("P")) {
      return remember(type().pointer());
    } else if (take("R") || take("O")) {
      return remember(CType.named(type() + "&"));
    } else if (take("A")) {
      int length = Integer.parseInt(upTo('_'));
      return remember(CType.named(type() + "[" + length + "]"));
    } else if (take("F")) {
      return remember(
          CType.named(type() + "(" + joined(take("vE") ? new ArrayList<CType>() : list()) + ")"));
    } else if (take("M")) {
      return remember(CType.named(type() + "::*" + type()));
    } else if (take("T")) {
      require(templateArguments != null);
      return remember(templateArguments.get(index(10)));
    } else if (take("Dn") || take("Ds") || take("Di")) {
      char code = text.charAt(position - 1);
      return code == 'n'
          ? CType.named("void").pointer()
          : CType.of(Kind.UNSIGNED, code == 's' ? "char16_t" : "char32_t", code == 's' ? 2 : 4);
    } else if (Character.isLowerCase(text.charAt(position))) {
      return builtIn(text.charAt(position++));
    }
    // In a template's own symbol, Traits<T>::type may be anything.
    require(templateArguments == null || !text.startsWith("N", position));
    return name();
  }

  private CType name() {
    if (take("N")) {
      CType path = null;
      while (!take("E")) {
        path = step(path);
      }
      require(path != null);
      return path;
    }
    CType name = step(null);
    return text.startsWith("I", position) ? step(name) : name;
  }

  /** Adds one part to a name: a scope, a word, or the arguments of a template. */
  private CType step(CType path) {
    if (take("I")) {
      require(path != null);
      List<CType> arguments = list();
      lastArguments = arguments;
      return remember(
          path.toString().equals(MEASURE)
              ? measured(arguments)
              : CType.named(path + "<" + joined(arguments) + ">"));
    } else if (path == null && take("St")) {
      return step(CType.named("std"));
    } else if (take("S")) {
      return seen.get(index(36));
    }
    take("L");
    String word = word();
    while (take("B")) {
      word();
    }
    // The source has no name for these scopes.
    boolean isHidden = word.startsWith("_INTERNAL_") || word.startsWith("_GLOBAL__N_");
    String scope = path == null ? "" : path.toString();
    return remember(CType.named(isHidden ? scope : scope.isEmpty() ? word : scope + "::" + word));
  }

  private static CType measured(List<CType> facts) {
    int size = Integer.parseInt(facts.get(0).toString());
    boolean isEnum = facts.get(2).toString().equals("1");
    return CType.named(isEnum ? "enum" : "struct")
        .measured(
            isEnum ? CType.ofEnum(size) : Kind.NAMED,
            size,
            Integer.parseInt(facts.get(1).toString()));
  }

  /** The arguments of a template or the parameters of a function, up to their end. */
  private List<CType> list() {
    require(++depth < DEEPEST);
    List<CType> types = new ArrayList<>();
    while (!take("E")) {
      if (take("L")) {
        type();
        types.add(CType.named(upTo('E').replace('n', '-')));
      } else {
        types.add(take("J") ? CType.named(joined(list())) : type());
      }
    }
    depth--;
    return types;
  }

  private static String joined(List<CType> types) {
    String all = types.toString();
    return all.substring(1, all.length() - 1);
  }

  static CType builtIn(char code) {
    int index = CODES.indexOf(code);
    if (index >= 0) {
      return CType.of(
          NAMES[index].startsWith("unsigned") ? Kind.UNSIGNED : Kind.SIGNED,
          NAMES[index],
          SIZES[index]);
    } else if (code == 'f' || code == 'd') {
      return code == 'f' ? CType.of(Kind.REAL, "float", 4) : CType.of(Kind.REAL, "double", 8);
    } else if (code == 'b' || code == 'v') {
      return code == 'b' ? CType.of(Kind.BOOL, "bool", 1) : CType.named("void");
    }
    require("now".indexOf(code) >= 0);
    return code == 'w'
        ? CType.of(Kind.SIGNED, "wchar_t", LONG_BYTES / 2)
        : CType.named(code == 'n' ? "__int128" : "unsigned __int128");
  }

  private String word() {
    int start = position;
    while (Character.isDigit(text.charAt(position))) {
      position++;
    }
    int length = Integer.parseInt(text.substring(start, position));
    position += length;
    return text.substring(position - length, position);
  }

  private int index(int radix) {
    String number = upTo('_');
    return number.isEmpty() ? 0 : Integer.parseInt(number, radix) + 1;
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

  private static void require(boolean isReadable) {
    if (!isReadable) {
      throw new IllegalArgumentException();
    }
  }
}
