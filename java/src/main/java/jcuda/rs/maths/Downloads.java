package jcuda.rs.maths;

import java.util.function.Function;
import jcuda.rs.GpuArray;
import jcuda.rs.Type;

/** Brings a tensor's elements to the host. */
final class Downloads {
  private Downloads() {}

  /** Gives the reader a contiguous array of the type, in which complex elements are two each. */
  static <H> H as(Type type, Tensor tensor, Function<GpuArray<?>, H> reader) {
    Tensor values = Types.isComplex(tensor.type) && type != Type.BOOL ? tensor.parts() : tensor;
    throwFaultsOf(tensor);
    if (values.type == type && values.isContiguous()) {
      return reader.apply(values.region());
    }
    tensor.requireOpen();
    try (Scope scope = new Scope(tensor.gpu().stream())) {
      scope.requireRunning("Reading a tensor");
      return reader.apply(Maps.copyOf(scope, values, type).region());
    }
  }

  static void throwFaultsOf(Tensor tensor) {
    Faults faults = tensor.storage.faults;
    if (faults != null) {
      faults.throwThoseOfGraphs();
    }
  }
}
