package jcuda.rs.maths;

import static jcuda.rs.Type.BOOL;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I64;
import static jcuda.rs.Type.I8;
import static jcuda.rs.Type.U64;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import jcuda.rs.Type;
import jcuda.rs.maths.Expression.Term;

/** An operator or function of formulas, with NumPy's rule for its types. */
final class Operator {
  private static final Map<String, Operator> ALL = new HashMap<>();
  private static final Map<String, DoubleBinaryOperator> ON_HOST = new HashMap<>();

  /** How the arguments' types give the one in which it computes. */
  private enum Rule {
    COMMON,
    /** Booleans count as I8. */
    NUMERIC,
    /** Whole numbers count as the smallest real type that holds them. */
    INEXACT,
    QUOTIENT,
    COMPARISON,
    LOGICAL,
    CHOICE,
    CAST
  }

  static {
    Predicate<Type> any = type -> true;
    Predicate<Type> ordered = type -> !Types.isComplex(type);
    Predicate<Type> whole = type -> !Types.isInexact(type);
    Predicate<Type> signed = type -> type != BOOL;
    UnaryOperator<Type> same = type -> type;
    UnaryOperator<Type> truth = type -> BOOL;
    // Each name is followed by that of its C++ function, if that differs.
    define(2, Rule.COMMON, any, same, "+:add *:multiply");
    define(2, Rule.COMMON, signed, same, "-:subtract");
    define(1, Rule.COMMON, signed, same, "-:negative");
    define(2, Rule.QUOTIENT, any, same, "/:divide");
    define(2, Rule.NUMERIC, ordered, same, "//:floorDivide %:remainder");
    define(2, Rule.NUMERIC, any, same, "**:pow pow");
    define(2, Rule.NUMERIC, whole, same, "<<:shiftLeft >>:shiftRight");
    define(2, Rule.COMMON, whole, same, "&:bitAnd |:bitOr ^:bitXor");
    define(1, Rule.COMMON, whole, same, "~:invert");
    define(2, Rule.LOGICAL, any, same, "&&:bitAnd ||:bitOr");
    define(1, Rule.LOGICAL, any, same, "!:invert");
    define(2, Rule.COMPARISON, any, truth, "==:equal !=:notEqual");
    define(2, Rule.COMPARISON, ordered, truth, "<:less <=:lessEqual >:greater >=:greaterEqual");
    define(3, Rule.CHOICE, any, same, "where");
    define(2, Rule.COMMON, ordered, same, "min max");
    define(3, Rule.COMMON, ordered, same, "clip");
    define(1, Rule.COMMON, ordered, same, "floor ceil trunc round:rint");
    define(1, Rule.COMMON, ordered.and(signed), same, "sign");
    define(1, Rule.NUMERIC, any, same, "conj");
    define(1, Rule.COMMON, any, Types::partOf, "abs real imag");
    define(1, Rule.COMMON, any, truth, "isnan:isNan isinf:isInf isfinite:isFinite");
    define(1, Rule.INEXACT, any, same, "sqrt exp log sin cos");
    define(1, Rule.INEXACT, any, Types::partOf, "angle");
    define(
        1, Rule.INEXACT, ordered, same, "cbrt erf exp2 expm1 log2 log10 log1p tan asin acos atan");
    define(1, Rule.INEXACT, ordered, same, "sinh cosh tanh asinh acosh atanh");
    define(2, Rule.INEXACT, ordered, same, "atan2 hypot");
    define(2, Rule.INEXACT, ordered, Types::complexOf, "complex");
    for (Type type : Type.values()) {
      define(1, Rule.CAST, any, from -> type, Types.nameOf(type));
    }
    ON_HOST.put("add", (a, b) -> a + b);
    ON_HOST.put("subtract", (a, b) -> a - b);
    ON_HOST.put("multiply", (a, b) -> a * b);
    ON_HOST.put("negative", (a, b) -> -a);
    ON_HOST.put("pow", Math::pow);
    ON_HOST.put("shiftLeft", (a, b) -> a * Math.pow(2, b));
  }

  private final String function;
  private final Rule rule;
  private final Predicate<Type> takes;
  private final UnaryOperator<Type> gives;

  private Operator(String function, Rule rule, Predicate<Type> takes, UnaryOperator<Type> gives) {
    this.function = function;
    this.rule = rule;
    this.takes = takes;
    this.gives = gives;
  }

  private static void define(
      int arguments, Rule rule, Predicate<Type> takes, UnaryOperator<Type> gives, String names) {
    for (String entry : names.split(" ")) {
      String[] parts = entry.split(":");
      ALL.put(arguments + parts[0], new Operator(parts[parts.length - 1], rule, takes, gives));
    }
  }

  /** Null if there is none. */
  static Operator named(String name, int arguments) {
    return ALL.get(arguments + name);
  }

  /** Returns null if it cannot take such arguments. */
  Term apply(Expression.Body body, Term... arguments) {
    Type type = workingType(rule == Rule.CHOICE ? Arrays.copyOfRange(arguments, 1, 3) : arguments);
    if (!takes.test(type)) {
      return null;
    }
    Type result = gives.apply(type);
    boolean isWeak =
        rule != Rule.CAST
            && (result == I64 || result == F64)
            && Arrays.stream(arguments).allMatch(argument -> argument.isWeak);
    String name = body.define(result, code(body, type, arguments));
    return new Term(result, isWeak, name, isWeak ? valueOnHost(arguments) : null);
  }

  private Type workingType(Term[] arguments) {
    Type strong = null;
    Type weak = null;
    for (Term argument : arguments) {
      Type own =
          rule == Rule.INEXACT && !argument.isWeak ? Types.inexact(argument.type) : argument.type;
      if (argument.isWeak) {
        weak = weak == F64 ? F64 : own;
      } else {
        strong = strong == null ? own : Types.common(strong, own);
      }
    }
    boolean hasInexact =
        Arrays.stream(arguments).anyMatch(each -> !each.isWeak && Types.isInexact(each.type));
    boolean weakWins =
        weak != null && (strong == null || strong == BOOL || (weak == F64 && !hasInexact));
    Type common = weakWins ? weak : strong;
    switch (rule) {
      case NUMERIC:
        return common == BOOL ? I8 : common;
      case INEXACT:
      case QUOTIENT:
        return Types.inexactOrDouble(common);
      case LOGICAL:
        return BOOL;
      default:
        return common;
    }
  }

  private String code(Expression.Body body, Type type, Term[] arguments) {
    if (rule == Rule.CAST) {
      return arguments[0].code;
    } else if (rule == Rule.CHOICE) {
      return body.convert(arguments[0], BOOL)
          + (" ? " + body.convert(arguments[1], type) + " : " + body.convert(arguments[2], type));
    }
    // Whole numbers are compared exactly, whatever their types.
    boolean isExact =
        rule == Rule.COMPARISON
            && Arrays.stream(arguments).noneMatch(each -> Types.isInexact(each.type));
    StringJoiner call = new StringJoiner(", ", "fn::" + function + "(", ")");
    for (Term argument : arguments) {
      call.add(body.convert(argument, !isExact ? type : argument.type == U64 ? U64 : I64));
    }
    return call.toString();
  }

  private ToDoubleFunction<Object[]> valueOnHost(Term[] arguments) {
    DoubleBinaryOperator operation = ON_HOST.get(function);
    ToDoubleFunction<Object[]> first = arguments[0].value;
    ToDoubleFunction<Object[]> last = arguments[arguments.length - 1].value;
    if (operation == null || first == null || last == null) {
      return null;
    }
    return operands ->
        operation.applyAsDouble(first.applyAsDouble(operands), last.applyAsDouble(operands));
  }
}
