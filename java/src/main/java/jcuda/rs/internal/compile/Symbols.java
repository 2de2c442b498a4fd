package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcuda.rs.internal.compile.CType.Kind;

/** The kernels and variables in a cubin or in PTX. What cannot be read is left to the driver. */
final class Symbols {
  private static final int SYMBOL_BYTES = 24;
  private static final int KERNEL_FLAG = 0x10;
  private static final int FUNCTION = 2;
  private static final int SECTION = 3;

  /** The tables and texts of the compiler, CCCL and cuRAND, which no kernel changes. */
  private static final String[] NOT_THE_USERS = {
    "$",
    "__cudart",
    "__unnamed",
    "__nv_",
    "cuda::",
    "thrust::",
    "cub::",
    "precalc_xorwow_",
    "mrg32k3a",
    "__cr_"
  };

  final List<String> kernels = new ArrayList<>();
  final List<String> variables = new ArrayList<>();

  final List<String> constants = new ArrayList<>();

  /** For PTX alone: each kernel's parameters, and each variable's element. */
  final Map<String, List<CType>> parameters = new HashMap<>();

  final Map<String, CType> elements = new HashMap<>();

  private Symbols() {}

  static Symbols of(byte[] code) {
    Symbols symbols = new Symbols();
    if (Cubin.is(code)) {
      try {
        symbols.readCubin(new Cubin(code));
      } catch (IndexOutOfBoundsException | ArithmeticException damaged) {
        // The driver says what is wrong with it.
      }
    } else if (isText(code)) {
      symbols.readPtx(Token.all(SourceText.cleaned(new String(code, ISO_8859_1))));
    }
    return symbols;
  }

  /** A fat binary has zeroes in its first bytes. */
  static boolean isText(byte[] code) {
    for (int i = 0; i < Math.min(16, code.length); i++) {
      if (code[i] == 0) {
        return false;
      }
    }
    return true;
  }

  private void readCubin(Cubin cubin) {
    ByteBuffer table = cubin.section(".symtab");
    ByteBuffer names = cubin.section(".strtab");
    for (int at = 0; at + SYMBOL_BYTES <= table.limit(); at += SYMBOL_BYTES) {
      int type = table.get(at + 4) & 0xf;
      int section = table.getChar(at + 6);
      if (type == SECTION || section == 0 || section >= cubin.sectionCount()) {
        continue;
      }
      String symbol = Cubin.text(names, table.getInt(at));
      String home = cubin.nameOf(section);
      if (type == FUNCTION) {
        if ((table.get(at + 5) & KERNEL_FLAG) != 0) {
          addKernel(symbol);
        }
      } else if (home.startsWith(".nv.global")
          || home.equals(".nv.constant3")
          || home.equals(".nv.constant")) {
        addVariable(symbol, home.startsWith(".nv.constant"));
      }
    }
  }

  private void addKernel(String symbol) {
    if (!symbol.contains("__jcuda_")) {
      kernels.add(symbol);
    }
  }

  private void addVariable(String symbol, boolean isConstant) {
    String name = Mangling.nameOf(symbol);
    for (String start : NOT_THE_USERS) {
      if (name.startsWith(start)) {
        return;
      }
    }
    variables.add(symbol);
    if (isConstant) {
      constants.add(symbol);
    }
  }

  private void readPtx(List<Token> tokens) {
    int depth = 0;
    for (int at = 0; at + 2 < tokens.size(); at++) {
      Token token = tokens.get(at);
      Token next = tokens.get(at + 1);
      depth += token.is("{") || token.is("(") ? 1 : token.is("}") || token.is(")") ? -1 : 0;
      if (depth != 0 || !token.is(".")) {
        continue;
      }
      if (next.is("entry")) {
        String symbol = tokens.get(at + 2).text;
        addKernel(symbol);
        List<CType> types = new ArrayList<>();
        at += 2;
        while (at + 2 < tokens.size()
            && (tokens.get(at + 1).is(types.isEmpty() ? "(" : ","))
            && !tokens.get(at + 2).is(")")) {
          int end = endOfDeclaration(tokens, at + 2);
          types.add(typeOf(tokens.subList(at + 2, end), true));
          at = end - 1;
        }
        depth = types.isEmpty() ? 0 : 1;
        parameters.put(symbol, types);
      } else if (next.is("global") || next.is("const")) {
        int end = endOfDeclaration(tokens, at);
        List<Token> declaration = tokens.subList(at, end);
        for (int i = 1; i < declaration.size(); i++) {
          if (declaration.get(i).kind == Token.Kind.WORD && !declaration.get(i - 1).is(".")) {
            addVariable(declaration.get(i).text, next.is("const"));
            elements.put(declaration.get(i).text, typeOf(declaration, false));
            break;
          }
        }
        at = end - 1;
      }
    }
  }

  private static int endOfDeclaration(List<Token> tokens, int from) {
    int at = from;
    for (int open = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (open < 0 || token.is(",") || token.is(";") || token.is("=")) {
        break;
      }
    }
    return at;
  }

  /** Compilers declare a struct as an array of bytes, and any value as mere bits. */
  private static CType typeOf(List<Token> declaration, boolean isParameter) {
    CType type = CType.unknown(0);
    for (int i = 1; i < declaration.size(); i++) {
      String word = declaration.get(i).text;
      if (declaration.get(i - 1).is(".") && word.matches("[usfb](8|16|32|64)")) {
        int size = Integer.parseInt(word.substring(1)) / 8;
        boolean isReal = word.startsWith("f") && size >= 4;
        boolean isInteger = word.startsWith("u") || word.startsWith("s");
        type =
            isReal
                ? Mangling.builtIn(size == 4 ? 'f' : 'd')
                : isInteger ? CType.of(Kind.WORD, "." + word, size) : CType.unknown(size);
      } else if (isParameter && (word.equals("[") || word.matches("v\\d"))) {
        return CType.unknown(0);
      }
    }
    return type;
  }
}
