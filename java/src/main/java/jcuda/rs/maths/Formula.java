package jcuda.rs.maths;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import jcuda.rs.GpuArray;
import jcuda.rs.Type;

/**
 * An expression over tensors and numbers, whose elements are never stored. An operation that takes
 * one computes them as it goes:
 *
 * <pre>{@code
 * Tensor squares = ops.sum(Formula.of("a * a", x), 1);
 * }</pre>
 *
 * <p>The operands are named {@code a}, {@code b} and so on. Tensors are broadcast against each
 * other, and the result's type is NumPy's. docs/tensors.md lists the operators and functions.
 */
public final class Formula extends TensorLike {
  final Tensor[] tensors;
  private final String text;
  private final Expression expression;

  /** Each is a Tensor, a Long, a Double or a Boolean. */
  private final Object[] operands;

  private Formula(String text, Expression expression, Object[] operands, Tensor[] tensors) {
    super(expression.type, shapeOf(text, tensors));
    this.text = text;
    this.expression = expression;
    this.operands = operands;
    this.tensors = tensors;
  }

  /**
   * Checks an expression against its operands, and computes nothing.
   *
   * @param operands tensors, {@link GpuArray}s, booleans, and numbers of Java's primitive types
   * @throws IllegalArgumentException with the place of the mistake, or the operands that disagree
   */
  public static Formula of(String expression, Object... operands) {
    Object[] own = new Object[operands.length];
    Tensor[] tensors = new Tensor[own.length];
    int count = 0;
    for (int i = 0; i < own.length; i++) {
      own[i] = normalised(expression, i, operands[i]);
      if (own[i] instanceof Tensor) {
        tensors[count++] = (Tensor) own[i];
      }
    }
    Expression checked = Expression.of(Objects.requireNonNull(expression, "expression"), own);
    return new Formula(
        expression, checked, own, count == own.length ? tensors : Arrays.copyOf(tensors, count));
  }

  private static Object normalised(String text, int index, Object operand) {
    if (operand instanceof Tensor || operand instanceof Boolean) {
      return operand;
    } else if (operand instanceof Double || operand instanceof Float) {
      return ((Number) operand).doubleValue();
    } else if (operand instanceof Integer
        || operand instanceof Long
        || operand instanceof Short
        || operand instanceof Byte) {
      return ((Number) operand).longValue();
    } else if (operand instanceof GpuArray) {
      return Tensor.of((GpuArray<?>) operand);
    }
    String found = operand == null ? "null" : "a " + operand.getClass().getSimpleName();
    throw new IllegalArgumentException(
        "Operand "
            + (index + 1)
            + " of \""
            + text
            + "\" is "
            + found
            + ", not a tensor or a number");
  }

  private static long[] shapeOf(String text, Tensor[] tensors) {
    long[] shape = Shapes.SCALAR;
    for (int i = 0; i < tensors.length; i++) {
      shape = Shapes.broadcast(shape, tensors[i].shape);
      for (int earlier = 0; shape == null; earlier++) {
        if (Shapes.broadcast(tensors[earlier].shape, tensors[i].shape) == null) {
          throw new IllegalArgumentException(
              "In \""
                  + text
                  + "\", "
                  + tensors[earlier].label()
                  + " and "
                  + tensors[i].label()
                  + " cannot be broadcast together");
        }
      }
    }
    return shape;
  }

  boolean beginsWithTensor() {
    return operands.length > 0 && operands[0] instanceof Tensor;
  }

  /** The tensor that this merely names, or null. */
  Tensor plainTensor() {
    return operands.length == 1 && tensors.length == 1 && text.equals("a") ? tensors[0] : null;
  }

  /** The tensor with the most to read, whose layout a kernel should follow, or null. */
  Tensor largestTensor() {
    Tensor largest = null;
    for (Tensor tensor : tensors) {
      largest = largest == null || bytesOf(tensor) > bytesOf(largest) ? tensor : largest;
    }
    return largest;
  }

  private static long bytesOf(Tensor tensor) {
    return Math.min(tensor.length, tensor.extent()) * tensor.type.bytes();
  }

  /** The size of the largest elements that it reads. */
  int widestBytes() {
    int widest = 1;
    for (Tensor tensor : tensors) {
      widest = Math.max(widest, tensor.type.bytes());
    }
    return widest;
  }

  /** Its tensors, and then another. */
  Tensor[] tensorsAnd(Tensor last) {
    Tensor[] all = Arrays.copyOf(tensors, tensors.length + 1);
    all[tensors.length] = last;
    return all;
  }

  /**
   * Ends a call with the function and its operands.
   *
   * @param acrossTiles for a kernel of tiles, the axis along which transposed tensors lie; else -1
   */
  Call describe(Call call, Walk walk, int acrossTiles) {
    call.code(expression.lambda);
    for (Object operand : operands) {
      if (operand instanceof Double) {
        call.begin("Number", Type.F64).real((Double) operand).end();
      } else if (operand instanceof Long) {
        call.begin("Number", Type.I64).integer((Long) operand).end();
      } else if (operand instanceof Boolean) {
        call.begin("Number", Type.BOOL).integer((Boolean) operand ? 1 : 0).end();
      } else if (acrossTiles >= 0
          && walk.isFaster((Tensor) operand, acrossTiles, walk.rank() - 1)) {
        walk.describeInput(call, (Tensor) operand, Walk.Order.TRANSPOSED);
      } else {
        walk.describeInput(call, (Tensor) operand);
      }
    }
    return call;
  }

  @Override
  Formula asFormula() {
    return this;
  }

  /** Returns its type, shape, expression and operands. */
  @Override
  public String toString() {
    StringJoiner listed = new StringJoiner(", ", label() + " \"" + text + "\" of ", "");
    for (Object operand : operands) {
      listed.add(operand instanceof Tensor ? ((Tensor) operand).label() : operand.toString());
    }
    return listed.toString();
  }
}
