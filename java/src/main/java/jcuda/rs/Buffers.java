package jcuda.rs;

import static jcuda.rs.internal.calls.Driver.cuMemcpyAsync;
import static jcuda.rs.internal.work.Statuses.check;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import jcuda.Pointer;
import jcuda.rs.internal.memory.Allocation;
import jcuda.rs.internal.work.Lifetime;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Step;

/** Copies between an array and a ByteBuffer, which are done on return. */
final class Buffers {
  private static final int PIECE_BYTES = 8 << 20;

  /** Host memory that only Java's own methods can reach safely. */
  interface Pieces {
    ByteBuffer piece(long offset, int bytes);
  }

  private Buffers() {}

  static void upload(ByteBuffer from, Span to) {
    ByteBuffer part = part(from, to);
    if (part.isDirect() || part.hasArray()) {
      keeping(part, () -> Transfers.upload(null, Pointer.toBuffer(part), to));
    } else {
      uploadPieces((offset, bytes) -> range(part, (int) offset, bytes), to);
    }
    ((Buffer) from).position(from.position() + part.capacity());
  }

  static void download(Span from, ByteBuffer to) {
    if (to.isReadOnly()) {
      throw new IllegalArgumentException("Cannot copy " + from + " to a read-only buffer");
    }
    ByteBuffer part = part(to, from);
    keeping(part, () -> Transfers.download(null, from, Pointer.toBuffer(part)));
    ((Buffer) to).position(to.position() + part.capacity());
  }

  static void uploadPieces(Pieces from, Span to) {
    inPieces(
        to,
        Mode.OVERWRITE,
        (stage, offset, bytes) -> {
          range(viewOf(stage), 0, bytes).put(from.piece(offset, bytes));
          move(to, offset, stage, 0, bytes);
        });
  }

  static void downloadPieces(Span from, Pieces to) {
    inPieces(
        from,
        Mode.READ,
        (stage, offset, bytes) -> {
          move(stage, 0, from, offset, bytes);
          to.piece(offset, bytes).put(range(viewOf(stage), 0, bytes));
        });
  }

  private interface Mover {
    void move(Span stage, long offset, int bytes);
  }

  /** One step has all pieces, so that no other work comes between them. */
  private static void inPieces(Span span, Mode mode, Mover mover) {
    try (ByteArray pinned = span.gpu.pinnedBytes(Math.min(PIECE_BYTES, span.bytes))) {
      Span stage = pinned.span;
      Runnable pieces =
          () -> {
            for (long offset = 0; offset < span.bytes; offset += PIECE_BYTES) {
              mover.move(stage, offset, (int) Math.min(PIECE_BYTES, span.bytes - offset));
            }
          };
      Transfers.step(null, stage, Mode.OVERWRITE)
          .runOnHost(() -> Transfers.step(null, span, mode).runOnHost(pieces));
    }
  }

  private static void move(Span to, long toOffset, Span from, long fromOffset, int bytes) {
    Step.onIdleStream(
        to.memory.context,
        on ->
            check(
                cuMemcpyAsync(
                    Transfers.at(to, toOffset), Transfers.at(from, fromOffset), bytes, on)));
  }

  private static ByteBuffer viewOf(Span stage) {
    return ((Allocation) stage.memory).viewOf(0);
  }

  /** Returns as many bytes as the span has, from the buffer's position on. */
  private static ByteBuffer part(ByteBuffer buffer, Span span) {
    if (buffer.remaining() < span.bytes) {
      throw new IllegalArgumentException(
          String.format(
              "%s has %d bytes, but only %d remain in the buffer",
              span, span.bytes, buffer.remaining()));
    }
    ByteBuffer part = range(buffer, buffer.position(), (int) span.bytes);
    if (part.hasRemaining()) {
      // This throws for a buffer of a closed arena, whose memory is gone.
      part.get(0);
    }
    return part;
  }

  /** The casts keep to methods that Java 8 has. */
  private static ByteBuffer range(ByteBuffer buffer, int start, int bytes) {
    ByteBuffer copy = buffer.duplicate();
    ((Buffer) copy).limit(start + bytes).position(start);
    return copy.slice();
  }

  /** CUDA may use a direct buffer in place until the stream is waited for. */
  private static void keeping(ByteBuffer buffer, Runnable copy) {
    copy.run();
    Lifetime.keepReachable(buffer);
  }
}
