package jcudars.bench;

import static jcuda.rs.Type.F16;
import static jcuda.rs.Type.F32;
import static jcuda.rs.Type.F64;
import static jcuda.rs.Type.I64;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import jcuda.rs.Gpu;
import jcuda.rs.GpuStream;
import jcuda.rs.maths.Activation;
import jcuda.rs.maths.Formula;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;

/**
 * Our side of tools/bench/tensors, whose cases.py has the same cases on the same data. It answers
 * each line {@code <times> <case>} with the seconds that took. For 0 times it runs the case once,
 * and adds a checksum of the result.
 */
public final class TensorCases {
  private static final long N = 100_000_000;

  private final Map<String, Function<Ops, Tensor>> cases = new HashMap<>();

  private TensorCases(Ops o, Path file) {
    Tensor x = reals(o, N, 1);
    Tensor y = reals(o, N, 2);
    Tensor ints = bits(o, N, 3);
    addMapsAndReductions(o, x, y);
    addOrderAndGroups(o, x, ints);
    addAlgebra(o, x, y);
    Tensor points = reals(o, 128_000_000, 4).reshape(-1, 128);
    cases.put("vector search", c -> search(c, points, part(y, 256, 128)));
    cases.put("k-means", c -> kMeans(c, points));
    cases.put("read .npy", c -> read(c, file));
    Tensor tiny = part(x, 16, 16);
    Tensor rowNumbers = o.range(I64, 16);
    cases.put("warm up", c -> everyPath(c, tiny, rowNumbers));
    cases.put("tiny add", c -> c.map("a + b", tiny, tiny));
    cases.put("tiny sum", c -> c.sum(tiny));
    cases.put("tiny matmul", c -> c.matmul(tiny, tiny));
  }

  /** Well-mixed numbers below 2^31, which each contender can compute for itself. */
  private static Tensor bits(Ops o, long length, long seed) {
    try (Ops c = o.scope()) {
      Tensor mixed = c.map("(a + b) * 6364136223846793005", c.range(I64, length), seed << 32);
      mixed = c.map("(a ^ (a >> 29)) * 4658895280553007687", mixed);
      return c.keep(c.map("i32((a >> 32) & 0x7fffffff)", mixed));
    }
  }

  private static Tensor reals(Ops o, long length, long seed) {
    return o.map("f32(a / 2147483648 - 0.5)", bits(o, length, seed));
  }

  private static Tensor part(Tensor values, long... shape) {
    return values.slice(0, 0, Arrays.stream(shape).reduce(1, (a, b) -> a * b)).reshape(shape);
  }

  private void addMapsAndReductions(Ops o, Tensor x, Tensor y) {
    Tensor square = x.reshape(10_000, 10_000);
    Tensor odd = part(x, 10_001, 9_999);
    Tensor row = part(y, 9_999);
    Tensor rows = x.reshape(-1, 128);
    Tensor target = o.zeros(F32, N);
    cases.put(
        "copy",
        c -> {
          c.stream().copy(x.array(), target.array());
          return target;
        });
    cases.put("add", c -> c.map("a + b", x, y));
    cases.put("a * b + sin(a)", c -> c.map("a * b + sin(a)", x, y));
    cases.put("cast to half", c -> c.cast(x, F16));
    cases.put("add a row, odd shape", c -> c.map("a + b", odd, row));
    cases.put("add, every second", c -> c.map("a + b", x.slice(0, 0, N, 2), y.slice(0, 1, N, 2)));
    cases.put("transpose, odd shape", c -> c.copyOf(odd.t()));
    cases.put("concatenate", c -> c.concatenate(1, square, y.reshape(10_000, -1)));
    cases.put("sum", c -> c.sum(x));
    cases.put("sum of short rows", c -> c.sum(rows, 1));
    cases.put("sum of rows, odd shape", c -> c.sum(odd, 1));
    cases.put("sum of columns", c -> c.sum(square, 0));
    cases.put("max of columns, odd shape", c -> c.max(odd, 0));
    cases.put("variance", c -> c.variance(x));
    cases.put("argmin of short rows", c -> c.argmin(rows, 1));
    cases.put("normal numbers", c -> c.random(1).normal(F32, N));
  }

  private void addOrderAndGroups(Ops o, Tensor x, Tensor ints) {
    Tensor keys = o.map("a % 100000", ints);
    Tensor few = o.cast(part(keys, 500_000), I64);
    Tensor many = o.map("i64(a) % b", part(ints, 20_000_000), N);
    Tensor rows = x.reshape(-1, 128);
    Tensor target = o.zeros(F32, rows.shape());
    Tensor distinct = o.map("a * 7919 % b", o.range(I64, 500_000), rows.size(0));
    cases.put("prefix sum", c -> c.prefixSum(x, 0));
    cases.put("prefix sum of ints", c -> c.prefixSum(keys, 0));
    cases.put("prefix sum of columns", c -> c.prefixSum(x.reshape(10_000, -1), 0));
    cases.put("sort ints", c -> c.sort(ints));
    cases.put("argsort", c -> c.argsort(x));
    cases.put("sort rows", c -> c.sort(x.reshape(-1, 1000)));
    cases.put("10 smallest of rows", c -> c.smallest(x.reshape(100, -1), 10).values());
    cases.put("1000 largest", c -> c.largest(x, 1000).values());
    cases.put("filter", c -> c.filter("a > b", x, 0));
    cases.put("unique", c -> c.unique(keys));
    cases.put("sums by key", c -> c.sumBy(keys, x, 100_000));
    cases.put("histogram", c -> c.histogram(x, 256, -0.5, 0.5));
    cases.put("take rows", c -> c.take(rows, few, 0));
    cases.put("take elements", c -> c.take(x, many, 0));
    cases.put(
        "put rows",
        c -> {
          c.put(target, distinct, rows.slice(0, 0, 500_000), 0);
          return target;
        });
  }

  private void addAlgebra(Ops o, Tensor x, Tensor y) {
    Tensor a = part(x, 4096, 4096);
    Tensor b = part(y, 4096, 4096);
    Tensor halfA = o.cast(a, F16);
    Tensor halfB = o.cast(b, F16);
    Tensor general = o.cast(part(x, 2048, 2048), F64);
    Tensor definite = o.map("a + b + 2048 * c", general, general.t(), o.identity(F64, 2048));
    Tensor corner = general.slice(0, 0, 512).slice(1, 0, 512);
    cases.put("matmul", c -> c.matmul(a, b));
    cases.put("matmul of halves", c -> c.matmul(halfA, halfB.t()));
    cases.put(
        "matmul, batch of odd shape",
        c -> c.matmul(part(x, 256, 255, 129), part(y, 256, 129, 257)));
    cases.put("linear with GELU", c -> c.linear(halfA, halfB, halfB.select(0, 0), Activation.GELU));
    cases.put("solve", c -> c.solve(general, general.select(0, 0)));
    cases.put("least squares", c -> c.leastSquares(general.slice(1, 0, 256), general.select(0, 0)));
    cases.put("Cholesky", c -> c.cholesky(definite));
    cases.put("QR", c -> c.qr(general).r());
    cases.put("SVD", c -> c.svd(corner).s());
    cases.put("eigenvectors", c -> c.symmetricEigen(corner).values());
    cases.put("FFT of rows", c -> c.rfft(a));
    cases.put("FFT convolution", c -> c.irfft2(c.map("a * b", c.rfft2(a), c.rfft2(b))));
  }

  /** The large cases run too seldom for the JVM to compile their code. */
  private static Tensor everyPath(Ops c, Tensor tiny, Tensor rowNumbers) {
    Tensor rows = c.sumBy(rowNumbers, c.take(tiny, rowNumbers, 0), 16);
    return c.linear(c.irfft2(c.rfft2(rows)), tiny, c.sum(tiny, 0), Activation.RELU);
  }

  private static Tensor search(Ops c, Tensor points, Tensor queries) {
    Tensor squares = c.sum(Formula.of("a * a", points), 1);
    return c.smallest(Formula.of("a - 2 * b", squares, c.matmul(queries, points.t())), 10).values();
  }

  private static Tensor kMeans(Ops o, Tensor points) {
    Tensor centres = o.copyOf(points.slice(0, 0, 256));
    for (int step = 0; step < 10; step++) {
      try (Ops c = o.scope()) {
        Tensor squares = c.sum(Formula.of("a * a", centres), 1);
        Tensor label = c.argmin(Formula.of("a - 2 * b", squares, c.matmul(points, centres.t())), 1);
        c.copy(
            Formula.of(
                "a / max(b, 1)", c.sumBy(label, points, 256), c.countBy(label, 256).newAxis(1)),
            centres);
      }
    }
    return centres;
  }

  private static Tensor read(Ops c, Path file) {
    try {
      return c.readNpy(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void run(Ops o, int times, Function<Ops, Tensor> work) {
    for (int i = 0; i < times; i++) {
      try (Ops c = o.scope()) {
        work.apply(c);
      }
    }
    o.synchronize();
  }

  private String answer(Ops o, int times, Function<Ops, Tensor> work) {
    try (Ops outer = o.scope()) {
      if (times > 0) {
        run(o, 1, work);
      }
      long start = System.nanoTime();
      Tensor result = times == 0 ? work.apply(outer) : null;
      run(o, times, work);
      double seconds = (System.nanoTime() - start) / 1e9;
      return seconds
          + " "
          + (times == 0 ? outer.sum(Formula.of("f64(abs(a))", result)).toDouble() : "");
    }
  }

  /** Its argument is the file for the case that reads one. */
  public static void main(String[] arguments) throws IOException {
    try (Gpu gpu = Gpu.open();
        GpuStream stream = gpu.newStream();
        Ops o = Ops.on(stream)) {
      TensorCases all = new TensorCases(o, Path.of(arguments[0]));
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        String[] request = line.split(" ", 2);
        try {
          System.out.println(
              "= " + all.answer(o, Integer.parseInt(request[0]), all.cases.get(request[1])));
        } catch (RuntimeException failure) {
          failure.printStackTrace();
          System.out.println("= nan nan");
        }
      }
    }
  }
}
