package jcuda.rs;

import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.rs.internal.compile.CType;
import jcuda.rs.internal.compile.CType.Kind;
import jcuda.rs.internal.work.Mode;

/** Which Java values a kernel's parameter, or a member of one, takes. */
final class Parameter {
  static final Parameter UNKNOWN = new Parameter(CType.unknown(0));

  final CType type;

  /** How the kernel may use what it points to. */
  final Mode mode;

  /** For a pointer: the bits that its address may not have, and a bit for each type of array. */
  private final long misalignment;

  private final long arrayTypes;

  Parameter(CType type) {
    this.type = type;
    mode = type.pointsToConst() ? Mode.READ : Mode.WRITE;
    boolean isPointer = type.kind == Kind.POINTER;
    misalignment = isPointer ? type.target.alignment() - 1 : 0;
    long types = 0;
    for (Type each : Type.values()) {
      types |= isPointer && holds(each, type.target) ? 1L << each.ordinal() : 0;
    }
    arrayTypes = types;
  }

  /** Whether an array of this type holds such values. Bytes may hold any struct. */
  static boolean holds(Type array, CType values) {
    CType element = values.element();
    boolean isStruct = values.kind == Kind.NAMED;
    boolean hasIntegers = array.kind() != Type.Kind.REAL && array.kind() != Type.Kind.COMPLEX;
    if (element == null || (isStruct && hasIntegers && array.bytes() == 1)) {
      return true;
    }
    switch (element.kind) {
      case REAL:
        return !hasIntegers
            && array.bytes() == element.size * (array.kind() == Type.Kind.COMPLEX ? 2 : 1);
      case HALF:
      case BFLOAT16:
        // Java has no such number, so it keeps their bits in integers.
        return hasIntegers
            ? array.bytes() == 2 || array.bytes() == 2 * values.lanes()
            : array == (element.kind == Kind.HALF ? Type.F16 : Type.BF16);
      default:
        // An int may hold the four bytes of a pixel, and a short the bits of a half.
        return hasIntegers
            ? isStruct || array.bytes() == element.size
            : array.bytes() == 2 && element.size == 2;
    }
  }

  /** An integer of another width must fit. No other conversion is made. */
  boolean accepts(Object value) {
    switch (type.kind) {
      case POINTER:
        return value instanceof GpuArray
            ? (arrayTypes >> ((GpuArray<?>) value).type().ordinal() & 1) != 0
            : Values.isAddress(value);
      case REAL:
        return type.size == 4 ? value instanceof Float : value instanceof Double;
      case BOOL:
        return value instanceof Boolean;
      case SIGNED:
      case UNSIGNED:
        return Values.isInteger(value) ? fits(value) : type.size == 8 && isHandle(value);
      case WORD:
        // Eight bytes may be a pointer, for which an int would be a mistake.
        return Values.isInteger(value) && type.size < 8
            ? fits(value)
            : Values.sizeOf(value) == type.size
                && !(value instanceof Float || value instanceof Double);
      default:
        int has = value instanceof Struct ? ((Struct) value).size() : Values.sizeOf(value);
        boolean isPlain = value instanceof Struct || Values.isInteger(value) || isHandle(value);
        return has > 0
            && (type.size == 0 || has == type.size)
            && (isPlain || type.kind == Kind.UNKNOWN);
    }
  }

  boolean isAligned(long address) {
    return (address & misalignment) == 0;
  }

  /** Java has no unsigned numbers, so one of the same width is taken as its bits. */
  private boolean fits(Object integer) {
    if (Values.sizeOf(integer) == type.size) {
      return true;
    }
    long value = Values.bitsOf(integer);
    int spare = 64 - 8 * (int) type.size;
    return (type.kind != Kind.UNSIGNED && value << spare >> spare == value)
        || (type.kind != Kind.SIGNED && value >= 0 && value << spare >>> spare == value);
  }

  /** Such as a texture object. */
  private static boolean isHandle(Object value) {
    return value instanceof NativePointerObject && !(value instanceof Pointer);
  }

  /** What is wrong with a value that it does not accept, or that is not aligned for it. */
  String complaintAbout(Object value) {
    String wanted = Values.withArticle(type.toString());
    if (accepts(value)) {
      long past = Values.bitsOf(value) & misalignment;
      return "starts "
          + past
          + " bytes past a multiple of "
          + (misalignment + 1)
          + ", where "
          + wanted
          + " cannot point";
    }
    boolean takesIntegers =
        type.kind == Kind.SIGNED
            || type.kind == Kind.UNSIGNED
            || (type.kind == Kind.WORD && type.size < 8);
    if (takesIntegers && Values.isInteger(value)) {
      return "is "
          + Values.describe(value)
          + " of "
          + Values.bitsOf(value)
          + ", which does not fit "
          + wanted
          + " of "
          + bytes(type.size);
    }
    boolean isSized = type.kind == Kind.NAMED && type.size > 0;
    return "is "
        + Values.describe(value)
        + ", not "
        + wanted
        + (isSized ? " of " + bytes(type.size) : "");
  }

  @Override
  public String toString() {
    return type.toString();
  }

  private static String bytes(long count) {
    return count + (count == 1 ? " byte" : " bytes");
  }
}
