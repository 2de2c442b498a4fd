package jcuda.rs.maths;

import static jcuda.rs.Type.BF16;
import static jcuda.rs.Type.BOOL;
import static jcuda.rs.Type.C128;
import static jcuda.rs.Type.C64;
import static jcuda.rs.Type.F16;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I16;
import static jcuda.rs.Type.I32;
import static jcuda.rs.Type.I64;
import static jcuda.rs.Type.U64;

import java.util.Locale;
import jcuda.rs.Type;
import jcuda.rs.Type.Kind;

/** NumPy's rules for the types of results. */
final class Types {
  private Types() {}

  static boolean isInteger(Type type) {
    return type.kind() == Kind.SIGNED || type.kind() == Kind.UNSIGNED;
  }

  static boolean isComplex(Type type) {
    return type.kind() == Kind.COMPLEX;
  }

  /** Whether it is real or complex. */
  static boolean isInexact(Type type) {
    return type.kind() == Kind.REAL || isComplex(type);
  }

  static boolean isHalf(Type type) {
    return type == F16 || type == BF16;
  }

  /** The smallest type that holds the values of both, or F64 if none does. */
  static Type common(Type a, Type b) {
    if (a == b || b == BOOL) {
      return a;
    } else if (a.kind().compareTo(b.kind()) > 0) {
      return common(b, a);
    } else if (a == BOOL) {
      return b;
    } else if (a.kind() == b.kind()) {
      return a.bytes() == b.bytes() ? F32 : a.bytes() > b.bytes() ? a : b;
    } else if (b.kind() == Kind.UNSIGNED) {
      Type twiceAsWide = b.bytes() == 1 ? I16 : b.bytes() == 2 ? I32 : b.bytes() == 4 ? I64 : F64;
      return a.bytes() > b.bytes() ? a : twiceAsWide;
    } else if (isComplex(b)) {
      return complexOf(common(a, partOf(b)));
    }
    return a.bytes() == 1 ? b : common(inexact(a), b);
  }

  /** The smallest real or complex type that holds its values. */
  static Type inexact(Type type) {
    return isInexact(type) ? type : type.bytes() == 1 ? F16 : type.bytes() == 2 ? F32 : F64;
  }

  /** As for a mean or a quotient. */
  static Type inexactOrDouble(Type type) {
    return isInexact(type) ? type : F64;
  }

  /** The type of a complex number's parts. Any other stays as it is. */
  static Type partOf(Type type) {
    return type == C64 ? F32 : type == C128 ? F64 : type;
  }

  static Type complexOf(Type type) {
    return partOf(inexact(type)) == F64 ? C128 : C64;
  }

  static Type ofSum(Type type) {
    return isInexact(type) ? type : type.kind() == Kind.UNSIGNED ? U64 : I64;
  }

  /** The type in which its values are computed. */
  static Type widened(Type type) {
    return isHalf(type) ? F32 : type;
  }

  /** Whether a whole number is within the range of an integer type. */
  static boolean holds(Type type, double number) {
    double count = Math.scalb(1.0, 8 * type.bytes());
    double lowest = type.kind() == Kind.SIGNED ? -count / 2 : 0;
    // The largest long is rounded up to the limit, when it becomes a double.
    return number >= lowest && number <= lowest + count - 1;
  }

  /** Its name in formulas and in our kernels. */
  static String nameOf(Type type) {
    return type.name().toLowerCase(Locale.ROOT);
  }

  static void requireOrdered(String operation, TensorLike values) {
    if (isComplex(values.type())) {
      throw new IllegalArgumentException(
          operation + " cannot take " + values.label() + ": complex numbers have no order");
    }
  }

  static void requireIntegers(String operation, String parameter, Tensor values) {
    if (!isInteger(values.type())) {
      throw new IllegalArgumentException(
          operation + " takes integers as its " + parameter + ", not " + values.label());
    }
  }
}
