package jcuda.rs.maths;

import java.util.Arrays;
import java.util.StringJoiner;
import jcuda.rs.Type;

/**
 * What tells one generated kernel from another: a file, and the call of one of its functions. The
 * call is kept as tokens, so that finding a known kernel builds no text.
 */
final class Signature {
  /** The tokens that are not written as they are. Each parameter has one. */
  enum Mark {
    /** After a type: a parameter that points to it. */
    READ,
    WRITE,
    INTEGER,
    REAL,
    OPEN_TEMPLATE,
    CLOSE_TEMPLATE,
    OPEN,
    CLOSE
  }

  private Object[] tokens = new Object[48];
  private int count;
  private int hash;

  Signature(String file) {
    add(file);
  }

  void add(Object token) {
    if (count == tokens.length) {
      tokens = Arrays.copyOf(tokens, 2 * count);
    }
    tokens[count++] = token;
    hash = 31 * hash + token.hashCode();
  }

  String file() {
    return (String) tokens[0];
  }

  String kernelName() {
    return "tensor_" + tokens[1];
  }

  /** The kernel, which passes its parameters on to the function. */
  String definition() {
    StringJoiner parameters = new StringJoiner(", ");
    StringBuilder call = new StringBuilder();
    int depth = 0;
    for (int i = 1; i < count; i++) {
      Object token = tokens[i];
      if (token == Mark.OPEN || token == Mark.OPEN_TEMPLATE) {
        call.append(token == Mark.OPEN_TEMPLATE ? '<' : depth++ == 0 ? '(' : '{');
      } else if (token == Mark.CLOSE || token == Mark.CLOSE_TEMPLATE) {
        call.append(token == Mark.CLOSE_TEMPLATE ? '>' : --depth == 0 ? ')' : '}');
      } else {
        boolean isFirst =
            i == 1 || tokens[i - 1] == Mark.OPEN || tokens[i - 1] == Mark.OPEN_TEMPLATE;
        call.append(isFirst ? "" : ", ");
        Object next = tokens[i + 1];
        if (next == Mark.READ || next == Mark.WRITE) {
          call.append(pointer((Type) token, (Mark) next, "p" + i++, parameters));
        } else if (token instanceof Mark) {
          parameters.add((token == Mark.REAL ? "double p" : "long long p") + i);
          call.append("p").append(i);
        } else {
          call.append(token instanceof Type ? Types.nameOf((Type) token) : token);
        }
      }
    }
    return "extern \"C\" __global__ void __launch_bounds__(THREADS) "
        + (kernelName() + "(" + parameters + ") {\n  " + call + ";\n}\n");
  }

  private static String pointer(Type type, Mark use, String name, StringJoiner parameters) {
    String qualifier = use == Mark.READ ? "const " : "";
    parameters.add(qualifier + "void* " + name);
    return "(" + qualifier + Types.nameOf(type) + "*)" + name;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Signature && Arrays.equals(tokens, ((Signature) other).tokens);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
