package jcuda;

/** The size in bytes of each of Java's number types, and of an address. */
public class Sizeof {
  public static final int BYTE = Byte.BYTES;
  public static final int CHAR = Character.BYTES;
  public static final int SHORT = Short.BYTES;
  public static final int INT = Integer.BYTES;
  public static final int FLOAT = Float.BYTES;
  public static final int LONG = Long.BYTES;
  public static final int DOUBLE = Double.BYTES;

  /** CUDA runs only in 64-bit processes. */
  public static final int POINTER = Long.BYTES;

  private Sizeof() {}
}
