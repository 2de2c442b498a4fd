package jcuda.rs.spark;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.sql.Row;

/** Gathers the rows of one partition into batches. */
final class Packer {
  /** A batch ends once its values have this size. */
  static final long FULL_BYTES = 64 << 20;

  private static final long LARGEST_ROW_BYTES = 256 << 20;

  private final ColumnFormat[] formats;
  private final int[] indexes;
  private final ByteBuffer[] buffers;

  /** Null until the first row has set them. */
  private int[] widths;

  private long rowBytes;
  private int rows;

  /** Takes the columns, and where each is in a row. */
  Packer(ColumnFormat[] formats, int[] indexes) {
    this.formats = formats;
    this.indexes = indexes;
    buffers = new ByteBuffer[formats.length];
    Arrays.setAll(buffers, column -> ByteBuffer.allocate(0));
  }

  /** Returns the name of a column in which the row has a null, or null. */
  String nullIn(Row row) {
    for (int column = 0; column < formats.length; column++) {
      if (row.isNullAt(indexes[column])) {
        return formats[column].name;
      }
    }
    return null;
  }

  /** Takes a row that has no null. */
  void add(Row row) {
    if (widths == null) {
      measure(row);
    }
    for (int column = 0; column < formats.length; column++) {
      ColumnFormat format = formats[column];
      int width = format.widthOf(row, indexes[column]);
      if (width != widths[column]) {
        throw new IllegalArgumentException(
            String.format(
                "The column \"%s\" has %d numbers in one row and %d in another, but a tensor's rows"
                    + " are all as long",
                format.name, widths[column], width));
      }
      format.write(row, indexes[column], withRoom(column, width * format.type.bytes()));
    }
    rows++;
  }

  private void measure(Row row) {
    widths = new int[formats.length];
    for (int column = 0; column < formats.length; column++) {
      widths[column] = formats[column].widthOf(row, indexes[column]);
      rowBytes += (long) widths[column] * formats[column].type.bytes();
      if (rowBytes > LARGEST_ROW_BYTES) {
        throw new IllegalArgumentException(
            String.format(
                "With the %d numbers of the column \"%s\", one row takes more than %d MiB",
                widths[column], formats[column].name, LARGEST_ROW_BYTES >> 20));
      }
    }
  }

  private ByteBuffer withRoom(int column, int bytes) {
    ByteBuffer buffer = buffers[column];
    if (buffer.remaining() < bytes) {
      buffers[column] =
          ByteBuffer.allocate(2 * buffer.position() + bytes)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.array(), 0, buffer.position());
    }
    return buffers[column];
  }

  int rows() {
    return rows;
  }

  boolean isFull() {
    return rows * rowBytes >= FULL_BYTES;
  }

  /** Returns the rows so far, of which there is at least one, and begins anew. */
  PackedRows take() {
    byte[][] columns = new byte[formats.length][];
    for (int column = 0; column < formats.length; column++) {
      columns[column] = Arrays.copyOf(buffers[column].array(), buffers[column].position());
      ((Buffer) buffers[column]).clear();
    }
    PackedRows packed = new PackedRows(rows, formats, widths, columns);
    rows = 0;
    return packed;
  }
}
