package jcuda.rs;

import jcuda.NativePointerObject;
import jcuda.Pointer;

/** A parameter's type in C++, as far as an argument can be checked against it. */
final class CType {
  enum Kind {
    BOOL,
    SIGNED,
    UNSIGNED,
    REAL,
    POINTER,
    /** A struct, an enum or void, of which only a size can be known. */
    NAMED,
    /** The parameter of ready-made code. */
    UNKNOWN
  }

  final Kind kind;

  /** In bytes, or 0 if it is not known. */
  final int size;

  private final String name;
  private final CType target;
  private final boolean isConst;

  CType(Kind kind, String name, int size) {
    this(kind, name, size, null);
  }

  private CType(Kind kind, String name, int size, CType target) {
    this.kind = kind;
    this.name = name;
    this.size = size;
    this.target = target;
    isConst = kind == Kind.POINTER ? name.endsWith(" const") : name.startsWith("const ");
  }

  static CType unknown(int size) {
    return new CType(Kind.UNKNOWN, size == 0 ? "?" : size + "-byte value", size);
  }

  CType pointer() {
    return new CType(Kind.POINTER, name + "*", 8, this);
  }

  CType qualified(String qualifiers) {
    String text = kind == Kind.POINTER ? name + " " + qualifiers : qualifiers + " " + name;
    return new CType(kind, text, size, target);
  }

  CType withSize(int bytes) {
    return new CType(kind, name, bytes, target);
  }

  /** Whether a kernel can only read through it. */
  boolean pointsToConst() {
    return kind == Kind.POINTER && target.isConst;
  }

  /** An integer is widened as in Java. No other conversion is made. */
  boolean accepts(Object value) {
    switch (kind) {
      case POINTER:
        return value instanceof GpuArray
            ? target.isElementOf((GpuArray<?>) value)
            : Values.isAddress(value);
      case REAL:
        return size == 4 ? value instanceof Float : value instanceof Double;
      case BOOL:
        return value instanceof Boolean;
      case SIGNED:
      case UNSIGNED:
        return Values.isInteger(value) ? holds(value) : size == 8 && isHandle(value);
      default:
        int has = value instanceof Struct ? ((Struct) value).size() : Values.sizeOf(value);
        boolean isPlain = value instanceof Struct || Values.isInteger(value) || isHandle(value);
        return has > 0 && (size == 0 || has == size) && (isPlain || kind == Kind.UNKNOWN);
    }
  }

  private boolean holds(Object integer) {
    int has = Values.sizeOf(integer);
    return has == size || (has < size && (kind == Kind.SIGNED || Values.bitsOf(integer) >= 0));
  }

  /** Such as a texture object. */
  private static boolean isHandle(Object value) {
    return value instanceof NativePointerObject && !(value instanceof Pointer);
  }

  private boolean isElementOf(GpuArray<?> array) {
    boolean hasReals = array.type().kind() == Type.Kind.REAL;
    return kind == Kind.NAMED || (array.type().bytes() == size && hasReals == (kind == Kind.REAL));
  }

  /** As a message names it, with its article. */
  String describe() {
    return Values.withArticle(name)
        + (kind == Kind.NAMED && size > 0 ? " of " + size + " bytes" : "");
  }

  @Override
  public String toString() {
    return name;
  }
}
