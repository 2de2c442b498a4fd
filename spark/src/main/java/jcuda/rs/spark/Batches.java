package jcuda.rs.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * Some columns of a DataFrame, to be worked on as tensors, a {@link Batch} of rows at a time.
 *
 * <pre>{@code
 * Dataset<Row> priced = Batches.of(orders, "price", "count").withColumns("total DOUBLE",
 *     batch -> batch.set("total", batch.ops().map("a * b", batch.get("price"), batch.get("count"))));
 * }</pre>
 *
 * <p>A column may hold booleans, integers, floats or doubles, arrays of those that are all as long,
 * or MLlib's vectors. It never changes: each method returns a new one.
 */
public final class Batches {
  private static final int USUAL_ROWS = 10_000;

  private final Dataset<Row> frame;
  private final ColumnFormat[] formats;
  private final int[] indexes;
  private final int mostRows;

  /** Computes a batch's new columns. It runs in the executors. */
  @FunctionalInterface
  public interface Function extends Serializable {
    /** Calls {@link Batch#set} for each new column. */
    void call(Batch batch);
  }

  private Batches(Dataset<Row> frame, ColumnFormat[] formats, int[] indexes, int mostRows) {
    this.frame = frame;
    this.formats = formats;
    this.indexes = indexes;
    this.mostRows = mostRows;
  }

  /**
   * Chooses the columns.
   *
   * @throws IllegalArgumentException if one is missing, or is of a type that no tensor has
   */
  public static Batches of(Dataset<Row> frame, String... columns) {
    if (columns.length == 0) {
      throw new IllegalArgumentException("Name one or more of " + Arrays.toString(frame.columns()));
    }
    StructField[] fields = frame.schema().fields();
    int[] indexes = Arrays.stream(columns).mapToInt(name -> indexOf(frame, name)).toArray();
    ColumnFormat[] formats = new ColumnFormat[columns.length];
    Arrays.setAll(formats, i -> new ColumnFormat(columns[i], fields[indexes[i]].dataType()));
    return new Batches(frame, formats, indexes, USUAL_ROWS);
  }

  /** As in Spark, the case of a name matters only where it must. */
  private static int indexOf(Dataset<Row> frame, String name) {
    String[] all = frame.columns();
    int[] found = IntStream.range(0, all.length).filter(i -> all[i].equals(name)).toArray();
    if (found.length == 0) {
      found = IntStream.range(0, all.length).filter(i -> all[i].equalsIgnoreCase(name)).toArray();
    }
    if (found.length != 1) {
      throw new IllegalArgumentException(
          (found.length == 0 ? "There is no" : "There is more than one")
              + " column \""
              + name
              + "\" among "
              + Arrays.toString(all));
    }
    return found[0];
  }

  /**
   * Sets the most rows of a batch, which are otherwise 10,000. It also ends at 64 MiB of values.
   */
  public Batches rows(int most) {
    if (most < 1) {
      throw new IllegalArgumentException("A batch cannot have at most " + most + " rows");
    }
    return new Batches(frame, formats, indexes, most);
  }

  /** Does the same as the other form, for columns such as {@code "a FLOAT, b ARRAY<INT>"}. */
  public Dataset<Row> withColumns(String columns, Function function) {
    return withColumns(StructType.fromDDL(columns), function);
  }

  /**
   * Returns the DataFrame with further columns, which the function computes on the GPU. A row that
   * has a null in a chosen column is in no batch, and gets null in each new column.
   */
  public Dataset<Row> withColumns(StructType columns, Function function) {
    Objects.requireNonNull(function, "function");
    StructType schema = frame.schema();
    ColumnFormat[] added = new ColumnFormat[columns.fields().length];
    for (int i = 0; i < added.length; i++) {
      StructField field = columns.fields()[i];
      if (Arrays.stream(schema.fieldNames()).anyMatch(field.name()::equalsIgnoreCase)) {
        throw new IllegalArgumentException("There is a column \"" + field.name() + "\" already");
      }
      added[i] = new ColumnFormat(field.name(), field.dataType());
      schema = schema.add(field.name(), field.dataType(), true, field.metadata());
    }
    ColumnFormat[] formats = this.formats;
    int[] indexes = this.indexes;
    int mostRows = this.mostRows;
    MapPartitionsFunction<Row, Row> widen =
        rows -> new WidenedRows(rows, new Packer(formats, indexes), mostRows, added, function);
    return frame.mapPartitions(widen, Encoders.row(schema));
  }

  SparkContext context() {
    return frame.sparkSession().sparkContext();
  }

  /** Packs the rows on all cores, and deals the batches out to this many partitions. */
  JavaRDD<PackedRows> dealtTo(int partitions) {
    String[] all = frame.columns();
    Column[] chosen = new Column[formats.length];
    Arrays.setAll(chosen, i -> frame.col("`" + all[indexes[i]].replace("`", "``") + "`"));
    ColumnFormat[] formats = this.formats;
    int mostRows = this.mostRows;
    return frame
        .select(chosen)
        .javaRDD()
        .mapPartitionsToPair(rows -> new Dealing(rows, formats, mostRows))
        .partitionBy(new HashPartitioner(partitions))
        .values();
  }

  /** A partition's batches, with numbers that count on from its own. */
  private static final class Dealing implements Iterator<Tuple2<Integer, PackedRows>> {
    private final Iterator<Row> rows;
    private final Packer packer;
    private final int mostRows;
    private int number = TaskContext.getPartitionId();

    Dealing(Iterator<Row> rows, ColumnFormat[] formats, int mostRows) {
      this.rows = rows;
      this.mostRows = mostRows;
      packer = new Packer(formats, IntStream.range(0, formats.length).toArray());
    }

    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public Tuple2<Integer, PackedRows> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      while (packer.rows() < mostRows && !packer.isFull() && rows.hasNext()) {
        Row row = rows.next();
        String column = packer.nullIn(row);
        if (column != null) {
          throw new IllegalArgumentException(
              "The column \""
                  + column
                  + "\" has a null; use the DataFrame's na() to drop or fill it");
        }
        packer.add(row);
      }
      return new Tuple2<>(number++, packer.take());
    }
  }
}
