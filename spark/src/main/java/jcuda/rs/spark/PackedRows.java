package jcuda.rs.spark;

import java.io.Serializable;

/** The values of some rows as plain bytes, one array for each column. */
final class PackedRows implements Serializable {
  private static final long serialVersionUID = 1;

  final int rows;
  final ColumnFormat[] formats;
  final int[] widths;
  final byte[][] columns;

  PackedRows(int rows, ColumnFormat[] formats, int[] widths, byte[][] columns) {
    this.rows = rows;
    this.formats = formats;
    this.widths = widths;
    this.columns = columns;
  }
}
