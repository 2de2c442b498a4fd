package jcuda.rs.maths;

import java.util.function.Function;
import jcuda.rs.GpuStream;
import jcuda.rs.Type;

/** A stream, and the tensors that are freed together. */
final class Scope implements AutoCloseable {
  final GpuStream stream;
  final Programs programs;
  final Faults faults;

  /** Null for the outermost. */
  final Scope outer;

  private Storage newest;
  private volatile boolean isClosed;

  Scope(GpuStream stream) {
    this.stream = stream;
    programs = stream.gpu().attachment(Programs.class, Programs::new);
    faults = new Faults(stream);
    outer = null;
  }

  private Scope(Scope outer) {
    this.outer = outer;
    stream = outer.stream;
    programs = outer.programs;
    faults = outer.faults;
  }

  Scope inner() {
    requireOpen();
    return new Scope(this);
  }

  /** Runs an operation, and frees all that it has allocated but its result. */
  Tensor result(Function<Scope, Tensor> operation) {
    try (Scope own = inner()) {
      return own.keep(operation.apply(own));
    }
  }

  /** Returns a contiguous tensor of zeroes. They cost nothing if a kernel sets all of it first. */
  Tensor allocate(Type type, long... shape) {
    Storage storage = new Storage(stream.allocate(type, Shapes.lengthOf(shape)));
    storage.faults = faults;
    add(storage);
    return new Tensor(storage, shape, true);
  }

  /** The same for a tensor that is about to be set piece by piece. */
  Tensor allocateUnset(Type type, long... shape) {
    Tensor tensor = allocate(type, shape);
    stream.access().writes(tensor.region().asOutput()).run(nothing -> {});
    return tensor;
  }

  /** Hands the tensor's memory to the outer scope, and returns a tensor whose closing frees it. */
  Tensor keep(Tensor tensor) {
    if (remove(tensor.storage)) {
      outer.add(tensor.storage);
    }
    return tensor.asOwner();
  }

  private synchronized void add(Storage storage) {
    if (isClosed) {
      storage.array.close();
      requireOpen();
    }
    storage.owner = this;
    storage.older = newest;
    if (newest != null) {
      newest.newer = storage;
    }
    newest = storage;
  }

  /** Returns whether it was this scope's. */
  synchronized boolean remove(Storage storage) {
    if (storage.owner != this) {
      return false;
    }
    if (storage.older != null) {
      storage.older.newer = storage.newer;
    }
    if (storage.newer != null) {
      storage.newer.older = storage.older;
    } else {
      newest = storage.older;
    }
    storage.owner = null;
    storage.older = null;
    storage.newer = null;
    return true;
  }

  void requireOpen() {
    if (isClosed) {
      throw new IllegalStateException("The Ops is closed");
    }
  }

  /** For an operation whose result's size or validity the host must see. */
  void requireRunning(String operation) {
    if (stream.isCapturing()) {
      throw new IllegalStateException(operation + " waits for the GPU, which a capture cannot do");
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    for (Storage storage = newest; storage != null; storage = newest) {
      remove(storage);
      storage.array.close();
    }
  }
}
