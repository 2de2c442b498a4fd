package jcuda.rs.spark;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import jcuda.rs.Type;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.UserDefinedType;

/** How the values of a DataFrame's column lie in a tensor, one row after another. */
final class ColumnFormat implements Serializable {
  private static final long serialVersionUID = 1;

  private enum Kind {
    NUMBER,
    ARRAY,
    VECTOR
  }

  final String name;
  final Type type;
  private final Kind kind;

  ColumnFormat(String name, DataType sql) {
    this.name = name;
    if (sql instanceof UserDefinedType
        && ((UserDefinedType<?>) sql).userClass().getName().equals(MlVectors.CLASS)) {
      kind = Kind.VECTOR;
      type = Type.F64;
    } else {
      kind = sql instanceof ArrayType ? Kind.ARRAY : Kind.NUMBER;
      type = typeOf(kind == Kind.ARRAY ? ((ArrayType) sql).elementType() : sql);
    }
    if (type == null) {
      throw new IllegalArgumentException(
          String.format(
              "The column \"%s\" is of %s, but a tensor takes booleans, integers, floats, doubles,"
                  + " arrays of those, or MLlib's vectors; cast it",
              name, sql.simpleString()));
    }
  }

  private static Type typeOf(DataType sql) {
    switch (sql.typeName()) {
      case "boolean":
        return Type.BOOL;
      case "byte":
        return Type.I8;
      case "short":
        return Type.I16;
      case "integer":
        return Type.I32;
      case "long":
        return Type.I64;
      case "float":
        return Type.F32;
      case "double":
        return Type.F64;
      default:
        return null;
    }
  }

  /** Whether its tensor has one dimension and not two. */
  boolean isScalar() {
    return kind == Kind.NUMBER;
  }

  /** Returns how many numbers a value has, which is not null. */
  int widthOf(Row row, int index) {
    if (kind == Kind.VECTOR) {
      return MlVectors.sizeOf(row.get(index));
    }
    return kind == Kind.ARRAY ? row.getList(index).size() : 1;
  }

  void write(Row row, int index, ByteBuffer to) {
    if (kind == Kind.VECTOR) {
      MlVectors.write(row.get(index), to);
    } else if (kind == Kind.NUMBER) {
      writeNumber(row.get(index), to);
    } else {
      for (Object element : row.getList(index)) {
        if (element == null) {
          throw new IllegalArgumentException(
              "An array in the column \"" + name + "\" holds a null, which a tensor cannot");
        }
        writeNumber(element, to);
      }
    }
  }

  private void writeNumber(Object value, ByteBuffer to) {
    switch (type) {
      case BOOL:
        to.put((byte) ((Boolean) value ? 1 : 0));
        break;
      case I8:
        to.put((Byte) value);
        break;
      case I16:
        to.putShort((Short) value);
        break;
      case I32:
        to.putInt((Integer) value);
        break;
      case I64:
        to.putLong((Long) value);
        break;
      case F32:
        to.putFloat((Float) value);
        break;
      default:
        to.putDouble((Double) value);
    }
  }

  /** Returns the next value, as a Row holds it. */
  Object read(ByteBuffer from, int width) {
    if (kind == Kind.VECTOR) {
      return MlVectors.read(from, width);
    }
    if (kind == Kind.NUMBER) {
      return readNumber(from);
    }
    Object[] elements = new Object[width];
    Arrays.setAll(elements, index -> readNumber(from));
    return elements;
  }

  private Object readNumber(ByteBuffer from) {
    switch (type) {
      case BOOL:
        return from.get() != 0;
      case I8:
        return from.get();
      case I16:
        return from.getShort();
      case I32:
        return from.getInt();
      case I64:
        return from.getLong();
      case F32:
        return from.getFloat();
      default:
        return from.getDouble();
    }
  }
}
