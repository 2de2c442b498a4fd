package jcuda.rs.maths;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcuda.rs.Type;
import jcuda.rs.maths.Expression.Term;

/** Reads a formula. Its operators bind as Java's do, and {@code **} and {@code //} as Python's. */
final class Parser {
  private static final int LONGEST = 2000;
  private static final int DEEPEST = 64;
  private static final int MOST_OPERANDS = 26;

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\s*(0[xX]\\p{XDigit}+L?|(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?[fL]?|\\w+"
              + "|\\*\\*|//|<<|>>|[<>=!]=|&&|\\|\\||\\S|\\z)");

  /** The loosest first. */
  private static final List<List<String>> LEVELS = new ArrayList<>();

  static {
    for (String level : "||,&&,|,^,&,== != < <= > >=,<< >>,+ -,* / // %".split(",")) {
      LEVELS.add(Arrays.asList(level.split(" ")));
    }
  }

  private static final int COMPARISONS = 5;

  private final String text;
  private final List<Term> operands;
  private final Expression.Body body;
  private final Matcher tokens;
  private String token;
  private int position;
  private int depth;

  /** The last comparison, unless it is in parentheses. */
  private Term bareComparison;

  Parser(String text, List<Term> operands, Expression.Body body) {
    if (text.length() > LONGEST || operands.size() > MOST_OPERANDS) {
      throw new IllegalArgumentException(
          "A formula has at most " + LONGEST + " characters and " + MOST_OPERANDS + " operands");
    }
    this.text = text;
    this.operands = operands;
    this.body = body;
    tokens = TOKEN.matcher(text);
  }

  Term parse() {
    advance();
    Term whole = choice();
    expect("");
    return whole;
  }

  private Term choice() {
    Term condition = binary(0);
    int at = position;
    if (!accept("?")) {
      return condition;
    }
    Term yes = choice();
    expect(":");
    return apply("where", at, condition, yes, choice());
  }

  private Term binary(int level) {
    if (level == LEVELS.size()) {
      return unary();
    }
    Term left = binary(level + 1);
    while (LEVELS.get(level).contains(token)) {
      boolean wasComparison = left == bareComparison;
      int at = position;
      String operator = advance();
      Term right = binary(level + 1);
      // Java and Python read these differently.
      boolean hasComparison = wasComparison || right == bareComparison;
      boolean hasNumber = left.type != Type.BOOL || right.type != Type.BOOL;
      if (hasComparison && (level == COMPARISONS || (hasNumber && operator.length() == 1))) {
        throw mistake(at, "a comparison beside " + operator + " needs parentheses");
      }
      left = apply(operator, at, left, right);
      bareComparison = level == COMPARISONS ? left : null;
    }
    return left;
  }

  private Term unary() {
    int at = position;
    if (++depth > DEEPEST) {
      throw mistake(at, "it is nested more than " + DEEPEST + " deep");
    }
    Term term;
    if (accept("+")) {
      term = unary();
    } else if (token.equals("-") || token.equals("!") || token.equals("~")) {
      term = apply(advance(), at, unary());
    } else {
      term = primary();
      at = position;
      term = accept("**") ? apply("**", at, term, unary()) : term;
    }
    depth--;
    return term;
  }

  private Term primary() {
    int at = position;
    String word = advance();
    if (word.equals("(")) {
      Term inner = choice();
      expect(")");
      bareComparison = null;
      return inner;
    } else if (word.matches("\\.?\\d.*")) {
      return number(word, at);
    } else if (!word.matches("\\w+")) {
      throw mistake(at, "an operand is missing");
    } else if (!accept("(")) {
      return named(word, at);
    }
    List<Term> arguments = new ArrayList<>();
    do {
      arguments.add(choice());
    } while (accept(","));
    expect(")");
    return apply(word, at, arguments.toArray(new Term[0]));
  }

  private Term number(String word, int at) {
    String digits = word.replace("L", "");
    boolean isHex = digits.matches("0[xX].*");
    if (!isHex && !digits.matches("\\d+")) {
      return real(Double.parseDouble(digits));
    }
    try {
      long value = isHex ? Long.parseLong(digits.substring(2), 16) : Long.parseLong(digits);
      return new Term(Type.I64, true, value + "LL", operands -> value);
    } catch (NumberFormatException tooLarge) {
      throw mistake(at, word + " does not fit a long");
    }
  }

  private static Term real(double value) {
    return new Term(Type.F64, true, "bitCast<f64>(" + Double.doubleToLongBits(value) + "LL)", null);
  }

  private Term named(String name, int at) {
    switch (name) {
      case "pi":
        return real(Math.PI);
      case "inf":
        return real(Double.POSITIVE_INFINITY);
      case "nan":
        return real(Double.NaN);
      case "true":
      case "false":
        return new Term(Type.BOOL, false, name, null);
      default:
        int index = name.length() == 1 ? name.charAt(0) - 'a' : -1;
        if (index < 0 || index >= operands.size()) {
          throw mistake(
              at,
              name + " is none of the " + operands.size() + " operands, which are a, b and so on");
        }
        return operands.get(index);
    }
  }

  private Term apply(String name, int at, Term... arguments) {
    Operator operator = Operator.named(name, arguments.length);
    if (operator == null) {
      throw mistake(at, "there is no function " + name + " of " + arguments.length + " arguments");
    }
    Term result = operator.apply(body, arguments);
    if (result == null) {
      String listed = Arrays.toString(arguments).replace(",", " and");
      throw mistake(at, name + " cannot take " + listed.substring(1, listed.length() - 1));
    }
    return result;
  }

  /** Returns the token that it leaves behind. */
  private String advance() {
    String passed = token;
    boolean isFound = tokens.find();
    token = isFound ? tokens.group(1) : "";
    position = isFound ? tokens.start(1) : text.length();
    return passed;
  }

  private boolean accept(String wanted) {
    boolean isThere = token.equals(wanted);
    if (isThere) {
      advance();
    }
    return isThere;
  }

  private void expect(String wanted) {
    if (!accept(wanted)) {
      throw mistake(
          position, wanted.isEmpty() ? token + " is out of place" : wanted + " is missing");
    }
  }

  private IllegalArgumentException mistake(int at, String complaint) {
    return new IllegalArgumentException(
        "In \"" + text + "\" at character " + (at + 1) + ", " + complaint);
  }
}
