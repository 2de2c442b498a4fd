package jcuda.rs.internal.compile;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.zip.CRC32;

/** Some files and folders as they were at a compilation. */
final class FileStates {
  /** A file that is written twice within this time may keep its date, on the coarsest systems. */
  private static final long SETTLING_MILLIS = 2000;

  private static final long NO_CHECKSUM = -1;

  /** The size of a file that changed during the compilation, so that it never matches. */
  private static final long NO_SIZE = -1;

  private final List<File> files = new ArrayList<>();

  /** For each its size, its date, and its checksum if the date does not suffice. */
  private final List<long[]> states = new ArrayList<>();

  private FileStates() {}

  /** Takes the time at which the compilation began. */
  static FileStates of(Collection<File> files, long start) {
    FileStates all = new FileStates();
    long now = System.currentTimeMillis();
    for (File file : files) {
      long date = file.lastModified();
      boolean isFile = file.isFile();
      boolean isFresh = isFile && date > start - SETTLING_MILLIS;
      long size = isFile && date > start && date <= now ? NO_SIZE : file.length();
      all.files.add(file);
      all.states.add(new long[] {size, date, isFresh ? checksumOf(file) : NO_CHECKSUM});
    }
    return all;
  }

  File first() {
    return files.get(0);
  }

  boolean areCurrent() {
    for (int i = 0; i < files.size(); i++) {
      File file = files.get(i);
      long[] state = states.get(i);
      if (file.length() != state[0]
          || file.lastModified() != state[1]
          || (state[2] != NO_CHECKSUM && checksumOf(file) != state[2])) {
        return false;
      }
    }
    return true;
  }

  private static long checksumOf(File file) {
    try {
      CRC32 crc = new CRC32();
      crc.update(bytesOf(file));
      return crc.getValue();
    } catch (IOException unreadable) {
      return Long.MAX_VALUE;
    }
  }

  /** Unlike a channel, this works on a thread that has been interrupted. */
  static byte[] bytesOf(File file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      byte[] bytes = new byte[(int) Math.min(in.length(), Integer.MAX_VALUE)];
      in.readFully(bytes);
      return bytes;
    }
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(files.size());
    for (int i = 0; i < files.size(); i++) {
      out.writeUTF(files.get(i).getPath());
      for (long number : states.get(i)) {
        out.writeLong(number);
      }
    }
  }

  static FileStates read(DataInputStream in) throws IOException {
    FileStates all = new FileStates();
    for (int count = in.readInt(); count > 0; count--) {
      all.files.add(new File(in.readUTF()));
      all.states.add(new long[] {in.readLong(), in.readLong(), in.readLong()});
    }
    return all;
  }
}
