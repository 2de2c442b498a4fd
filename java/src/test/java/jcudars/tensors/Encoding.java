package jcudars.tensors;

import java.nio.ByteBuffer;
import jcuda.rs.Type;

/** The bytes of real and whole elements. */
final class Encoding {
  private Encoding() {}

  static void write(Type type, ByteBuffer to, double value) {
    switch (type) {
      case BOOL -> to.put((byte) (value != 0 ? 1 : 0));
      case I8, U8 -> to.put((byte) (long) value);
      case I16, U16 -> to.putShort((short) (long) value);
      case I32, U32 -> to.putInt((int) (long) value);
      case I64, U64 -> to.putLong((long) (value >= 0x1p63 ? value - 0x1p64 : value));
      case F16 -> to.putShort(toHalf(value, 10));
      case BF16 -> to.putShort(toHalf((float) value, 7));
      case F32 -> to.putFloat((float) value);
      default -> to.putDouble(value);
    }
  }

  static double read(Type type, ByteBuffer from) {
    return switch (type) {
      case BOOL, U8 -> from.get() & 0xff;
      case I8 -> from.get();
      case I16 -> from.getShort();
      case U16 -> from.getChar();
      case I32 -> from.getInt();
      case U32 -> Integer.toUnsignedLong(from.getInt());
      case I64 -> from.getLong();
      case U64 -> unsigned(from.getLong());
      case F16 -> fromHalf(from.getChar(), 10);
      case BF16 -> fromHalf(from.getChar(), 7);
      case F32 -> from.getFloat();
      default -> from.getDouble();
    };
  }

  private static double unsigned(long bits) {
    return bits < 0 ? bits + 0x1p64 : bits;
  }

  private static short toHalf(double value, int fractionBits) {
    int bias = (1 << 14 - fractionBits) - 1;
    int infinity = 2 * bias + 1 << fractionBits;
    int exponent = Math.max(1 - bias, Math.getExponent(value));
    double steps = Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
    int size = (int) Math.min(infinity, (exponent + bias - 1 << fractionBits) + steps);
    return (short)
        (Double.isNaN(value) ? 0x7fff : Math.copySign(1, value) < 0 ? size | 0x8000 : size);
  }

  private static double fromHalf(int bits, int fractionBits) {
    int bias = (1 << 14 - fractionBits) - 1;
    int exponent = (bits & 0x7fff) >> fractionBits;
    int fraction = bits & (1 << fractionBits) - 1;
    double steps = exponent == 0 ? fraction : fraction + (1 << fractionBits);
    double size = Math.scalb(steps, Math.max(1, exponent) - bias - fractionBits);
    if (exponent == 2 * bias + 1) {
      size = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    return bits >= 0x8000 ? -size : size;
  }
}
