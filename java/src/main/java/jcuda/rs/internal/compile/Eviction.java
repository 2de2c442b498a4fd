package jcuda.rs.internal.compile;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps the disk cache within its limit, without listing it at each write.
 *
 * <p>A tally beside the folder has a byte for each block in it. JVMs append to that without a lock.
 * The one that passes the limit lists the folder, and frees enough for many more entries.
 */
final class Eviction {
  private static final int BLOCK = 4096;

  private Eviction() {}

  static void after(File written, long limit) throws IOException {
    File tally = new File(written.getParent() + ".tally");
    boolean isKnown = tally.exists();
    try (OutputStream out = new FileOutputStream(tally, true)) {
      out.write(new byte[(int) blocksOf(written)]);
    }
    if (!isKnown || tally.length() > limit / BLOCK) {
      long kept = keepNewest(written, limit / BLOCK * 7 / 8);
      try (RandomAccessFile out = new RandomAccessFile(tally, "rw")) {
        out.setLength(kept);
      }
    }
  }

  /** Files that a dead process has left half written count, and age, like the rest. */
  private static long keepNewest(File written, long mostBlocks) {
    File[] files = written.getParentFile().listFiles();
    if (files == null) {
      return 0;
    }
    Map<File, Long> dates = new HashMap<>();
    for (File each : files) {
      dates.put(each, each.equals(written) ? Long.MAX_VALUE : each.lastModified());
    }
    Arrays.sort(files, Comparator.comparing(dates::get).reversed());
    long seen = 0;
    long kept = 0;
    for (File each : files) {
      long blocks = blocksOf(each);
      seen += blocks;
      if (seen <= mostBlocks || each.equals(written) || !each.delete()) {
        kept += blocks;
      }
    }
    return kept;
  }

  private static long blocksOf(File file) {
    return file.length() / BLOCK + 1;
  }
}
