package jcuda.rs;

import static jcuda.rs.internal.calls.Driver.cuMemcpyAsync;
import static jcuda.rs.internal.calls.Driver.cuMemcpyDtoHAsync;
import static jcuda.rs.internal.calls.Driver.cuMemcpyHtoDAsync;
import static jcuda.rs.internal.calls.Driver.cuMemsetD16Async;
import static jcuda.rs.internal.calls.Driver.cuMemsetD32Async;
import static jcuda.rs.internal.calls.Driver.cuMemsetD8Async;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.rs.internal.work.Capture;
import jcuda.rs.internal.work.Memory;
import jcuda.rs.internal.work.Mode;
import jcuda.rs.internal.work.Step;

/** Copies and fills. Each is queued on a stream or, given null for that, is done on return. */
final class Transfers {
  /** The driver buffers an upload of up to this size, and makes a longer one wait its turn. */
  private static final int LARGEST_BUFFERED = 64 << 10;

  private Transfers() {}

  static void upload(GpuStream stream, Pointer from, Span to) {
    requireRunning(stream);
    Consumer<CUstream> copy =
        unlessEmpty(to, on -> check(cuMemcpyHtoDAsync(at(to, 0), from, to.bytes, on)));
    Step step = step(stream, to, Mode.OVERWRITE);
    if (stream != null && to.bytes > LARGEST_BUFFERED) {
      step.runBlocking(copy);
    } else {
      step.run(copy);
    }
  }

  static void download(GpuStream stream, Span from, Pointer to) {
    requireRunning(stream);
    Consumer<CUstream> copy =
        unlessEmpty(from, on -> check(cuMemcpyDtoHAsync(to, at(from, 0), from.bytes, on)));
    if (stream == null) {
      step(null, from, Mode.READ).run(copy);
    } else if (stream.queue.isCaptured()) {
      stream.synchronize();
      download(null, from, to);
    } else {
      step(stream, from, Mode.READ).runBlocking(copy);
    }
  }

  static void copy(GpuStream stream, Span from, Span to) {
    Step step = add(step(stream, from, Mode.READ), to, Mode.OVERWRITE);
    step.run(unlessEmpty(to, on -> check(cuMemcpyAsync(at(to, 0), at(from, 0), to.bytes, on))));
  }

  static void fill(GpuStream stream, Span span, long bits) {
    GpuStream recording = stream == null && Capture.current() != null ? span.gpu.stream() : stream;
    step(recording, span, Mode.OVERWRITE).run(unlessEmpty(span, on -> fill(span, bits, on)));
  }

  private static void fill(Span span, long bits, CUstream stream) {
    long size = span.bytes;
    int width = span.type.bytes();
    if (width == 1) {
      check(cuMemsetD8Async(at(span, 0), (byte) bits, size, stream));
    } else if (width == 2) {
      check(cuMemsetD16Async(at(span, 0), (short) bits, size / 2, stream));
    } else if (width == 4 || (int) bits == (int) (bits >> 32)) {
      check(cuMemsetD32Async(at(span, 0), (int) bits, size / 4, stream));
    } else {
      // CUDA has no fill of eight bytes, so one element is set and then doubled.
      check(cuMemsetD32Async(at(span, 0), (int) bits, 1, stream));
      check(cuMemsetD32Async(at(span, 4), (int) (bits >> 32), 1, stream));
      for (long done = 8; done < size; done *= 2) {
        check(cuMemcpyAsync(at(span, done), at(span, 0), Math.min(done, size - done), stream));
      }
    }
  }

  /** Returns a step that the caller must run. */
  static Step step(GpuStream stream, Span span, Mode mode) {
    return add(stream == null ? Step.onHost(span.memory.context) : stream.step(), span, mode);
  }

  private static Step add(Step step, Span span, Mode mode) {
    try {
      span.addTo(step, mode);
      return step;
    } catch (RuntimeException refusal) {
      step.end();
      throw refusal;
    }
  }

  /** A graph would keep the address of Java memory, which is not there when it runs. */
  private static void requireRunning(GpuStream stream) {
    Capture.requireNone("copy memory that is not pinned");
    if (stream != null && stream.queue.isCapturedByOtherCode()) {
      throw new IllegalStateException(
          "Cannot copy memory that is not pinned while the stream is being captured");
    }
  }

  private static Consumer<CUstream> unlessEmpty(Span span, Consumer<CUstream> calls) {
    return span.bytes == 0 ? stream -> {} : calls;
  }

  static CUdeviceptr at(Span span, long offset) {
    return Memory.at(span.address() + offset);
  }
}
