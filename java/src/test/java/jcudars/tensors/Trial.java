package jcudars.tensors;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jcuda.rs.Type;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;

/** One seeded run of a property, which makes up its types, shapes, values and layouts. */
final class Trial {
  /** All but the complex ones. */
  static final List<Type> ORDERED = List.of(Type.values()).subList(0, Type.C64.ordinal());

  static final List<Type> INTEGERS = ORDERED.subList(1, Type.F16.ordinal());

  final Ops o;
  final Random random;
  final int seed;
  final List<String> notes = new ArrayList<>();

  Trial(Ops o, String property, int seed) {
    this.o = o;
    this.seed = seed;
    random = new Random(new Random(property.hashCode() + seed).nextLong());
  }

  /** The seeds take the choices in turn. */
  <T> T inTurn(List<T> choices) {
    return choices.get(seed % choices.size());
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Its sizes lie around those at which the kernels change their ways. */
  long[] shape(int leastRank, int mostElements) {
    List<Integer> sizes =
        List.of(1, 2, 3, 4, 8, 16, 17, 31, 32, 33, 64, 100, 257, 1024, 2049, 4100, 9001, 20_000);
    long[] shape = new long[leastRank + random.nextInt(4 - leastRank)];
    do {
      Arrays.setAll(shape, axis -> any(sizes));
    } while (Arrays.stream(shape).reduce(1, (a, b) -> a * b) > mostElements);
    return shape;
  }

  /** Few different values, whose sums are exact. */
  Host small(Type type, long... shape) {
    int lowest = type.kind() == Type.Kind.UNSIGNED || type == Type.BOOL ? 0 : -4;
    return Host.of(type, shape, at -> random.nextInt(lowest, 5));
  }

  /** Values of every size, with repeats, and with NaNs, infinities and both zeroes if asked. */
  Host wild(Type type, boolean hasSpecials, long... shape) {
    boolean isReal = type.kind() == Type.Kind.REAL;
    List<Double> specials = List.of(Double.NaN, 1 / 0.0, -1 / 0.0, 0.0, -0.0);
    return Host.of(
        type,
        shape,
        at -> {
          if (random.nextInt(8) == 0) {
            return isReal && hasSpecials ? any(specials) : random.nextInt(2);
          }
          double whole = random.nextLong() >> 12 << random.nextInt(13) >> 12 << 12;
          return isReal
              ? random.nextGaussian() * 100
              : type.bytes() == 8 ? whole : random.nextInt();
        });
  }

  Host indices(Type type, long lowest, long limit, long... shape) {
    long most = Math.min(limit, 1L << Math.min(40, 8 * type.bytes() - 1));
    long least = type.kind() == Type.Kind.UNSIGNED ? 0 : Math.max(lowest, -most);
    return Host.of(type, shape, at -> random.nextLong(least, most));
  }

  /** Half of the tensors are plain. The others are views with gaps, and turned or reversed axes. */
  Tensor upload(Host host) {
    boolean isPlain = random.nextBoolean() || host.values().length == 0;
    int rank = host.shape().length;
    List<Integer> order = new ArrayList<>(IntStream.range(0, rank).boxed().toList());
    if (!isPlain) {
      Collections.shuffle(order, random);
    }
    long[] stored = new long[rank];
    int[] starts = new int[rank];
    int[] steps = new int[rank];
    for (int axis = 0; axis < rank; axis++) {
      starts[axis] = isPlain ? 0 : any(List.of(0, 0, 1, 4));
      steps[axis] = isPlain ? 1 : any(List.of(1, 1, 1, 1, 2, -1));
      stored[order.get(axis)] = starts[axis] + host.shape()[axis] * Math.abs(steps[axis]);
    }
    Host layout = new Host(host.type(), stored, new double[Host.lengthOf(stored)]);
    Arrays.fill(layout.values(), 99);
    for (int i = 0; i < host.values().length; i++) {
      int[] at = Host.indexesOf(i, host.shape());
      int[] place = new int[rank];
      for (int axis = 0; axis < rank; axis++) {
        int index =
            steps[axis] < 0 ? (int) host.shape()[axis] - 1 - at[axis] : at[axis] * steps[axis];
        place[order.get(axis)] = starts[axis] + index;
      }
      layout.values()[layout.flat(place)] = host.values()[i];
    }
    Tensor view = plain(layout).transpose(order.stream().mapToInt(axis -> axis).toArray());
    for (int axis = 0; axis < rank; axis++) {
      view = view.slice(axis, starts[axis], view.size(axis), Math.abs(steps[axis]));
      view = steps[axis] < 0 ? view.flip(axis) : view;
    }
    notes.add(
        host.type() + Arrays.toString(host.shape()) + " by " + Arrays.toString(view.strides()));
    return view;
  }

  Tensor plain(Host host) {
    ByteBuffer bytes = Host.buffer(host.type(), host.values().length);
    Arrays.stream(host.values()).forEach(value -> Encoding.write(host.type(), bytes, value));
    Tensor tensor = o.zeros(host.type(), host.shape());
    tensor.array().copyFrom(bytes.flip());
    return tensor;
  }

  /** A few units of the type's last place. */
  static double tolerance(Type type) {
    return switch (type) {
      case F16 -> 2e-3;
      case BF16 -> 2e-2;
      case F32, C64 -> 2e-5;
      case F64, C128 -> 1e-12;
      default -> 0;
    };
  }
}
