package jcuda.rs.maths;

import java.io.EOFException;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import jcuda.rs.ByteArray;
import jcuda.rs.Type;

/**
 * Moves elements between an open file and the GPU, piece by piece. A mapped file would be faster,
 * but would end the JVM if another program cut it short meanwhile.
 */
final class FileData {
  private static final int PIECE_BYTES = 4 << 20;
  private static final int MOST_READERS = 8;

  /** Only the collector frees a direct buffer, so a few are kept. */
  private static final Queue<ByteBuffer> SPARE_BUFFERS = new ArrayBlockingQueue<>(MOST_READERS);

  private interface Job {
    void run(ByteBuffer buffer) throws IOException;
  }

  private final Path file;
  private final FileChannel channel;
  private final Queue<Job> pieces = new ConcurrentLinkedQueue<>();

  FileData(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  byte[] start(int length) throws IOException {
    return filled(ByteBuffer.allocate(length), 0, length).array();
  }

  /** Notes a contiguous tensor for {@link #read}. */
  void add(Tensor tensor, long offset, boolean isBigEndian) {
    ByteArray bytes = tensor.region().asBytes();
    for (long done = 0; done < bytes.length(); done += PIECE_BYTES) {
      ByteArray piece = pieceOf(bytes, done);
      long position = offset + done;
      pieces.add(
          buffer ->
              piece.copyFrom(
                  mended(
                      filled(buffer, position, (int) piece.length()), tensor.type, isBigEndian)));
    }
  }

  private static ByteArray pieceOf(ByteArray bytes, long start) {
    return bytes.slice(start, Math.min(bytes.length(), start + PIECE_BYTES));
  }

  /**
   * One thread reads the system's cache more slowly than the GPU takes it. All are done on return.
   */
  void read() throws IOException {
    AtomicReference<Exception> failure = new AtomicReference<>();
    IntStream.range(0, Math.min(MOST_READERS, pieces.size()))
        .parallel()
        .forEach(
            reader -> {
              try {
                withBuffer(this::readPieces);
              } catch (IOException | RuntimeException thrown) {
                failure.compareAndSet(null, thrown);
                pieces.clear();
              }
            });
    if (failure.get() instanceof IOException) {
      throw (IOException) failure.get();
    } else if (failure.get() != null) {
      throw (RuntimeException) failure.get();
    }
  }

  private void readPieces(ByteBuffer buffer) throws IOException {
    for (Job piece = pieces.poll(); piece != null; piece = pieces.poll()) {
      piece.run(buffer);
    }
  }

  /** The casts keep to methods that Java 8 has. */
  private ByteBuffer filled(ByteBuffer buffer, long position, int length) throws IOException {
    ((Buffer) buffer).clear().limit(length);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, position + buffer.position()) < 0) {
        throw new EOFException(file + " was cut short while it was read");
      }
    }
    ((Buffer) buffer).flip();
    return buffer;
  }

  /** Kernels need little-endian numbers, and booleans that are 0 or 1. */
  private static ByteBuffer mended(ByteBuffer bytes, Type type, boolean isBigEndian) {
    int width = Types.partOf(type).bytes();
    for (int at = 0; at < bytes.limit() && (isBigEndian || type == Type.BOOL); at += width) {
      if (width == 8) {
        bytes.putLong(at, Long.reverseBytes(bytes.getLong(at)));
      } else if (width == 4) {
        bytes.putInt(at, Integer.reverseBytes(bytes.getInt(at)));
      } else if (width == 2) {
        bytes.putShort(at, Short.reverseBytes(bytes.getShort(at)));
      } else if (type == Type.BOOL && bytes.get(at) != 0) {
        bytes.put(at, (byte) 1);
      }
    }
    return bytes;
  }

  /** Writes a contiguous tensor. */
  void append(Tensor tensor) throws IOException {
    ByteArray bytes = tensor.region().asBytes();
    withBuffer(
        buffer -> {
          for (long done = 0; done < bytes.length(); done += PIECE_BYTES) {
            ((Buffer) buffer).clear();
            pieceOf(bytes, done).copyTo(buffer);
            ((Buffer) buffer).flip();
            append(buffer);
          }
        });
  }

  void append(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  private static void withBuffer(Job job) throws IOException {
    ByteBuffer spare = SPARE_BUFFERS.poll();
    ByteBuffer buffer = spare != null ? spare : ByteBuffer.allocateDirect(PIECE_BYTES);
    try {
      job.run(buffer);
    } finally {
      SPARE_BUFFERS.offer(buffer);
    }
  }
}
