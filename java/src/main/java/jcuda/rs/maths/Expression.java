package jcuda.rs.maths;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import jcuda.rs.Type;

/** A formula's text for operands of certain types, as a C++ lambda. None of the text is copied. */
final class Expression {
  private static final Recent<List<Object>, Expression> KNOWN = new Recent<>(4096);

  final Type type;
  final String lambda;

  /** The whole numbers that must fit the integer type which they meet. */
  private final List<Term> narrowed;

  /** A part of an expression. */
  static final class Term {
    final Type type;

    /** Whether it is a mere number, which takes the type of a tensor that it meets. */
    final boolean isWeak;

    final String code;

    /** Of a weak whole number: its value for some operands, if that is easily known; or null. */
    final ToDoubleFunction<Object[]> value;

    Term(Type type, boolean isWeak, String code, ToDoubleFunction<Object[]> value) {
      this.type = type;
      this.isWeak = isWeak;
      this.code = code;
      this.value = value;
    }

    @Override
    public String toString() {
      return !isWeak ? type.name() : type == Type.I64 ? "a whole number" : "a real number";
    }
  }

  /** Collects the lambda's statements. */
  static final class Body {
    private final StringBuilder statements = new StringBuilder();
    private final List<Term> narrowed = new ArrayList<>();
    private int count;

    /** Returns the name of a new constant. */
    String define(Type type, String code) {
      statements.append(
          "\n    auto t" + count + " = cast<" + Types.nameOf(type) + ">(" + code + ");");
      return "t" + count++;
    }

    /** Returns the code of the term's value in another type. */
    String convert(Term term, Type type) {
      if (term.value != null && Types.isInteger(type)) {
        narrowed.add(new Term(type, true, term.code, term.value));
      }
      return "as<" + Types.nameOf(type) + ">(" + term.code + ")";
    }
  }

  private Expression(String text, Object[] operands) {
    List<Term> terms = new ArrayList<>();
    StringJoiner parameters = new StringJoiner(", ");
    for (Object operand : operands) {
      Term term = termFor(operand, terms.size());
      parameters.add(Types.nameOf(term.type) + " " + term.code);
      terms.add(term);
    }
    Body body = new Body();
    Term result = new Parser(text, terms, body).parse();
    type = result.type;
    lambda =
        "[](" + parameters + ") {" + body.statements + "\n    return " + result.code + ";\n  }";
    narrowed = body.narrowed;
  }

  private static Term termFor(Object operand, int index) {
    String name = "x" + index;
    if (operand instanceof Long) {
      return new Term(Type.I64, true, name, operands -> (Long) operands[index]);
    } else if (operand instanceof Double) {
      return new Term(Type.F64, true, name, null);
    }
    return new Term(
        operand instanceof Tensor ? ((Tensor) operand).type : Type.BOOL, false, name, null);
  }

  static Expression of(String text, Object[] operands) {
    Object[] kinds = new Object[operands.length + 1];
    for (int i = 0; i < operands.length; i++) {
      kinds[i] =
          operands[i] instanceof Tensor ? ((Tensor) operands[i]).type : operands[i].getClass();
    }
    kinds[operands.length] = text;
    List<Object> key = Arrays.asList(kinds);
    Expression expression = KNOWN.get(key);
    if (expression == null) {
      expression = new Expression(text, operands);
      KNOWN.put(key, expression);
    }
    for (Term number : expression.narrowed) {
      double value = number.value.applyAsDouble(operands);
      if (!Types.holds(number.type, value)) {
        throw new IllegalArgumentException(
            "In \""
                + text
                + "\", the number "
                + (long) value
                + " does not fit "
                + number.type
                + "; cast the tensor, as in i64(a)");
      }
    }
    return expression;
  }
}
