package jcuda.rs.spark;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jcuda.rs.GpuArray;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;

/**
 * Some rows of a DataFrame on a task's GPU, as one tensor for each column. It has at least one row.
 * Its tensors are freed before the next batch comes, unless it is {@linkplain #keep kept}.
 */
public final class Batch {
  private final GpuTask task;
  private final int rows;
  private final Ops scope;
  private final List<GpuArray<?>> arrays = new ArrayList<>();
  private final Map<String, Tensor> inputs = new LinkedHashMap<>();
  private final Map<String, Tensor> outputs = new LinkedHashMap<>();
  private boolean isKept;

  Batch(GpuTask task, PackedRows packed, ColumnFormat... wanted) {
    this.task = task;
    rows = packed.rows;
    scope = Ops.on(task.stream());
    try {
      for (int column = 0; column < packed.formats.length; column++) {
        ColumnFormat format = packed.formats[column];
        GpuArray<?> array =
            task.stream().upload(format.type, ByteBuffer.wrap(packed.columns[column]));
        arrays.add(array);
        Tensor flat = Tensor.of(array);
        inputs.put(
            format.name, format.isScalar() ? flat : flat.reshape(rows, packed.widths[column]));
      }
    } catch (RuntimeException | Error failure) {
      free();
      throw failure;
    }
    Arrays.stream(wanted).forEach(format -> outputs.put(format.name, null));
  }

  /** Returns the number of rows. */
  public int rows() {
    return rows;
  }

  /**
   * Returns a column. Numbers give a tensor of one dimension. Arrays and vectors give one of two,
   * with a row for each row.
   */
  public Tensor get(String column) {
    requireAmong(inputs, column, "read");
    return inputs.get(column);
  }

  /** Gives the values of a new column, of that column's type and with a row for each row. */
  public void set(String column, Tensor values) {
    requireAmong(outputs, column, "set");
    outputs.put(column, Objects.requireNonNull(values, "values"));
  }

  private static void requireAmong(Map<String, Tensor> columns, String column, String verb) {
    if (!columns.containsKey(column)) {
      throw new IllegalArgumentException(
          "The columns to " + verb + " are " + columns.keySet() + ", not \"" + column + "\"");
    }
  }

  /** Returns operations on the task's stream, whose tensors are freed with the batch. */
  public Ops ops() {
    return scope;
  }

  /** Returns the task, which launches kernels. */
  public GpuTask task() {
    return task;
  }

  /** Keeps it on the GPU until the task ends, for work that passes over it again. Returns this. */
  public Batch keep() {
    if (!isKept) {
      isKept = true;
      task.closeWithTask((AutoCloseable) this::free);
    }
    return this;
  }

  /** Returns what was set, if it suits the column. */
  Tensor output(ColumnFormat format) {
    Tensor values = outputs.get(format.name);
    if (values == null) {
      throw new IllegalStateException(
          "The function did not set the column \"" + format.name + "\"");
    }
    long[] shape = values.shape();
    if (values.type() != format.type
        || shape.length != (format.isScalar() ? 1 : 2)
        || shape[0] != rows) {
      throw new IllegalArgumentException(
          String.format(
              "The column \"%s\" needs a tensor of %s with the shape [%d%s], not %s with %s",
              format.name,
              format.type,
              rows,
              format.isScalar() ? "" : ", any",
              values.type(),
              Arrays.toString(shape)));
    }
    return values.isContiguous() ? values : scope.copyOf(values);
  }

  void end() {
    if (!isKept) {
      free();
    }
  }

  private void free() {
    try {
      scope.close();
    } finally {
      arrays.forEach(GpuArray::close);
    }
  }
}
