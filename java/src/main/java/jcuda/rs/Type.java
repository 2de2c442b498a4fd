package jcuda.rs;

/**
 * The type of an array's elements. The number in a name is the element's size in bits.
 *
 * <p>Six have a Java type and an array class of their own, such as {@link FloatArray} for {@link
 * #F32}. An array of any other is a {@link RawArray}.
 */
public enum Type {
  /** One byte, which is 0 or 1. */
  BOOL(Kind.BOOL, 1, "bool"),
  I8(Kind.SIGNED, 1, "signed char", "ByteArray"),
  I16(Kind.SIGNED, 2, "short", "ShortArray"),
  I32(Kind.SIGNED, 4, "int", "IntArray"),
  I64(Kind.SIGNED, 8, "long long", "LongArray"),
  U8(Kind.UNSIGNED, 1, "unsigned char"),
  U16(Kind.UNSIGNED, 2, "unsigned short"),
  U32(Kind.UNSIGNED, 4, "unsigned int"),
  U64(Kind.UNSIGNED, 8, "unsigned long long"),
  /** IEEE's half precision. */
  F16(Kind.REAL, 2, "__half"),
  /** The upper half of a float, known as bfloat16. */
  BF16(Kind.REAL, 2, "__nv_bfloat16"),
  F32(Kind.REAL, 4, "float", "FloatArray"),
  F64(Kind.REAL, 8, "double", "DoubleArray"),
  /** Two floats, the real part first. */
  C64(Kind.COMPLEX, 8, "float2"),
  /** Two doubles, the real part first. */
  C128(Kind.COMPLEX, 16, "double2");

  /** What sort of number an element is. */
  public enum Kind {
    BOOL,
    SIGNED,
    UNSIGNED,
    REAL,
    COMPLEX
  }

  private final Kind kind;
  private final int bytes;
  private final String cudaName;
  private final String arrayName;

  Type(Kind kind, int bytes, String cudaName) {
    this(kind, bytes, cudaName, null);
  }

  Type(Kind kind, int bytes, String cudaName, String arrayName) {
    this.kind = kind;
    this.bytes = bytes;
    this.cudaName = cudaName;
    this.arrayName = arrayName == null ? name() : arrayName;
  }

  /** Returns what sort of number an element is. */
  public Kind kind() {
    return kind;
  }

  /** Returns an element's size, which is also its alignment. */
  public int bytes() {
    return bytes;
  }

  /** Returns its name in CUDA C++. */
  public String cudaName() {
    return cudaName;
  }

  /** Names an array of it, as messages do. */
  String describe(long length) {
    return arrayName + "[" + length + "]";
  }

  long bytesOf(long length) {
    if (length < 0 || length > Long.MAX_VALUE / bytes) {
      throw new IllegalArgumentException("There can be no " + describe(length));
    }
    return length * bytes;
  }
}
