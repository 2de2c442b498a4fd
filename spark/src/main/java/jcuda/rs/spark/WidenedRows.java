package jcuda.rs.spark;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import jcuda.rs.GpuArray;
import jcuda.rs.maths.Tensor;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** A partition's rows with their new columns. It holds one batch at a time. */
final class WidenedRows implements Iterator<Row> {
  private static final long LARGEST_COLUMN_BYTES = 1 << 30;

  private final Iterator<Row> source;
  private final Packer packer;
  private final int mostRows;
  private final ColumnFormat[] added;
  private final Batches.Function function;

  private final Queue<Row> waiting = new ArrayDeque<>();
  private final ByteBuffer[] results;
  private final int[] widths;

  WidenedRows(
      Iterator<Row> source,
      Packer packer,
      int mostRows,
      ColumnFormat[] added,
      Batches.Function function) {
    this.source = source;
    this.packer = packer;
    this.mostRows = mostRows;
    this.added = added;
    this.function = function;
    results = new ByteBuffer[added.length];
    widths = new int[added.length];
  }

  @Override
  public boolean hasNext() {
    return !waiting.isEmpty() || source.hasNext();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    if (waiting.isEmpty()) {
      nextBatch();
    }
    Row row = waiting.remove();
    Object[] values = new Object[row.length() + added.length];
    for (int column = 0; column < row.length(); column++) {
      values[column] = row.get(column);
    }
    if (packer.nullIn(row) == null) {
      for (int column = 0; column < added.length; column++) {
        values[row.length() + column] = added[column].read(results[column], widths[column]);
      }
    }
    return RowFactory.create(values);
  }

  private void nextBatch() {
    while (waiting.size() < mostRows && !packer.isFull() && source.hasNext()) {
      Row row = source.next();
      waiting.add(row);
      if (packer.nullIn(row) == null) {
        packer.add(row);
      }
    }
    if (packer.rows() > 0) {
      Batch batch = new Batch(GpuTask.current(), packer.take(), added);
      try {
        function.call(batch);
        for (int column = 0; column < added.length; column++) {
          download(batch.output(added[column]), column);
        }
      } finally {
        batch.end();
      }
    }
  }

  private void download(Tensor values, int column) {
    GpuArray<?> array = values.array();
    if (array.byteSize() > LARGEST_COLUMN_BYTES) {
      throw new IllegalArgumentException(
          "One batch of the column \""
              + added[column].name
              + "\" is over 1 GiB; ask for fewer rows");
    }
    widths[column] = (int) (array.length() / values.shape()[0]);
    results[column] = ByteBuffer.allocate((int) array.byteSize()).order(ByteOrder.LITTLE_ENDIAN);
    array.copyTo(results[column]);
    ((Buffer) results[column]).flip();
  }
}
