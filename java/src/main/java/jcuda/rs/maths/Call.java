package jcuda.rs.maths;

import java.util.Arrays;
import jcuda.rs.GpuArray;
import jcuda.rs.Launch;
import jcuda.rs.Type;
import jcuda.rs.maths.Signature.Mark;

/**
 * One launch of a function from our {@code .cu} files, whose arguments are added in their order.
 * Types and template arguments choose the kernel. Addresses and numbers are its parameters.
 */
final class Call {
  /** The size of every block, as in threads.cuh. */
  static final int THREADS = 256;

  static final int LANES = 32;
  static final int WARPS = THREADS / LANES;

  private final Scope scope;
  private final Signature signature;
  private Object[] arguments = new Object[16];
  private int count;

  Call(Scope scope, String file, String function, Object... templateArguments) {
    this.scope = scope;
    signature = new Signature(file);
    begin(function, templateArguments);
  }

  /** Begins a struct, whose members follow until {@link #end}. */
  Call begin(String struct, Object... templateArguments) {
    signature.add(struct);
    if (templateArguments.length > 0) {
      signature.add(Mark.OPEN_TEMPLATE);
      for (Object argument : templateArguments) {
        signature.add(argument);
      }
      signature.add(Mark.CLOSE_TEMPLATE);
    }
    signature.add(Mark.OPEN);
    return this;
  }

  Call end() {
    signature.add(Mark.CLOSE);
    return this;
  }

  /** Adds a pointer to the tensor's lowest element. */
  Call reads(Tensor tensor) {
    return pointer(tensor.type, Mark.READ, tensor.region());
  }

  Call writes(Tensor tensor) {
    return pointer(tensor.type, Mark.WRITE, tensor.region());
  }

  /** The same for a tensor of which the kernel sets every element, and reads none. */
  Call sets(Tensor tensor) {
    return tensor.isContiguous()
        ? pointer(tensor.type, Mark.WRITE, tensor.region().asOutput())
        : writes(tensor);
  }

  /** For an array or null, of which the kernel tells which it is. */
  Call reads(Type type, Tensor tensor) {
    return pointer(type, Mark.READ, tensor == null ? null : tensor.region());
  }

  Call sets(Type type, Tensor tensor) {
    return pointer(type, Mark.WRITE, tensor == null ? null : tensor.region().asOutput());
  }

  Call writes(Type type, GpuArray<?> array) {
    return pointer(type, Mark.WRITE, array);
  }

  private Call pointer(Type type, Mark use, GpuArray<?> array) {
    signature.add(type);
    return parameter(use, array);
  }

  Call integer(long value) {
    return parameter(Mark.INTEGER, value);
  }

  Call integers(long... values) {
    for (long value : values) {
      integer(value);
    }
    return this;
  }

  Call real(double value) {
    return parameter(Mark.REAL, value);
  }

  /** Adds source text that we have made. */
  Call code(String code) {
    signature.add(code);
    return this;
  }

  private Call parameter(Mark mark, Object value) {
    signature.add(mark);
    if (count == arguments.length) {
      arguments = Arrays.copyOf(arguments, 2 * count);
    }
    arguments[count++] = value;
    return this;
  }

  /** Gives each of so many items a thread. */
  void runThreads(long threads) {
    runBlocks(Shapes.divideUp(threads, THREADS));
  }

  void runWarps(long warps) {
    runBlocks(Shapes.divideUp(warps, WARPS));
  }

  void runBlocks(long... blocks) {
    end();
    if (blocks[0] > 0) {
      Launch launch = Launch.grid(blocks).on(scope.stream);
      scope.programs.kernelFor(signature).run(launch, Arrays.copyOf(arguments, count));
    }
  }
}
