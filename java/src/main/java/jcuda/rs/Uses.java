package jcuda.rs;

import java.util.Arrays;

/** Holds a stream, and the arrays of one piece of its work, while that is being queued. */
final class Uses {
  private final GpuStream stream;
  private Allocation[] held;
  private int count;

  Uses(GpuStream stream, int expected) {
    this.stream = stream;
    held = new Allocation[expected];
    stream.lifetime.hold();
  }

  void add(GpuArray<?> array) {
    stream.queue.context.requireOwn(array.allocation.context, array);
    if (count == held.length) {
      held = Arrays.copyOf(held, 2 * count + 1);
    }
    array.hold();
    held[count++] = array.allocation;
    array.allocation.use(stream.queue);
  }

  void end() {
    for (int i = 0; i < count; i++) {
      held[i].used();
      held[i].lifetime.drop();
    }
    stream.lifetime.drop();
  }
}
