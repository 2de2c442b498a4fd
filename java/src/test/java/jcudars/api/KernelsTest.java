package jcudars.api;

import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static jcudars.harness.Testbed.nvrtc;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.rs.Addresses;
import jcuda.rs.ByteArray;
import jcuda.rs.CompileException;
import jcuda.rs.FloatArray;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.LongArray;
import jcuda.rs.Source;
import jcuda.rs.Struct;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Kernels;
import jcudars.harness.Platform;

class KernelsTest extends WithGpu {
  private static final Launch ONE = Launch.grid(1).block(1);

  /** The test driver takes the sizes from the name, and echoes as the body does. */
  private static final String ECHO =
      """
      struct Pair { short small; const float *data; };
      enum Mode { OFF, ON };
      extern "C" __global__ void echo_1_2_4_8_4_8_1_4(
          char *out, signed char b, unsigned short s, int i, size_t l, float f, double d, bool z, Mode m) {
        const void *all[] = {&b, &s, &i, &l, &f, &d, &z, &m};
        int sizes[] = {1, 2, 4, 8, 4, 8, 1, 4};
        for (int k = 0; k < 8; out += sizes[k++]) memcpy(out, all[k], sizes[k]);
      }
      extern "C" __global__ void echo_16(char *out, Pair pair) { memcpy(out, &pair, 16); }
      """;

  @ChildTest(classes = Classes.OWN, allJdks = false, jvmOptions = "-Djcuda.cache.dir=cache")
  void everyKindOfArgumentArrives() {
    List<Kernel> kernels = gpu.compileAll(Source.of(ECHO), "echo_1_2_4_8_4_8_1_4", "echo_16");
    ByteArray out = gpu.allocateBytes(32);
    kernels.get(0).run(ONE, out, (byte) -1, 'A', (short) -3, 4, 5f, 6d, true, 1);
    ByteBuffer expected = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
    expected
        .put((byte) -1)
        .putChar('A')
        .putInt(-3)
        .putLong(4)
        .putFloat(5)
        .putDouble(6)
        .put((byte) 1)
        .putInt(1);
    assertArrayEquals(expected.array(), out.toArray());

    FloatArray data = gpu.allocateFloats(2);
    kernels.get(1).run(ONE, out, Struct.of((short) 9, data.slice(1, 2)));
    ByteBuffer pair = ByteBuffer.wrap(out.toArray()).order(ByteOrder.nativeOrder());
    assertEquals(
        List.of((short) 9, Addresses.of(data.pointer()) + 4),
        List.of(pair.getShort(0), pair.getLong(8)));
    assertRefused(
        () -> kernels.get(1).run(ONE, out, Struct.of(1, 2)),
        "argument 2 is a Struct of 8 bytes, not a Pair of 16 bytes");
    assertRefused(
        () -> kernels.get(0).run(ONE, out, (byte) 0, 'A', 0, -1, 5f, 6d, true, 1), "argument 5");
    Struct stale = Struct.of((short) 0, data);
    data.close();
    assertClosed(() -> kernels.get(1).run(ONE, out, stale));
    assertEquals(32, Struct.of((byte) 1, Struct.of(new float[4]).alignedTo(16)).size());
    assertRefused(() -> Struct.of("text"), "a String");
  }

  @ChildTest(
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = {"-Djcuda.cache.dir=cache", "-Djcuda.debug=true"})
  void theyDoInDebugModeToo() {
    everyKindOfArgumentArrives();
  }

  @ApiTest
  void aMismatchShowsTheSignature() {
    Kernel increment = increment();
    IntArray ints = gpu.upload(new int[] {1, 2, 3});
    String signature = "increment(int, int*, int)";
    assertRefused(() -> increment.run(ONE, 3, ints), signature + " takes 3 arguments, not 2");
    assertRefused(
        () -> increment.run(ONE, 3L << 32, ints, 1),
        signature + ": argument 1 is a long of 12884901888, which does not fit an int");
    assertRefused(() -> increment.run(ONE, 3, ints, 1f), "argument 3 is a float, not an int");
    assertRefused(
        () -> increment.run(ONE, 3, gpu.allocateFloats(3), 1),
        "argument 2 is a FloatArray, not an int*");
    assertRefused(() -> increment.run(ONE, 3, new int[3], 1), "argument 2 is an int[]");
    assertRefused(
        () -> increment.run(ONE, 3, Pointer.to(new int[3]), 1), "argument 2 points to Java memory");
    assertRefused(() -> increment.run(ONE, null, ints, 1), "argument 1 is null");
    assertRefused(
        () -> increment.run(Launch.over(3).block(64, 64), 3, ints, 1),
        "Launch.over(3).block(64, 64)",
        "at most 1024");
    assertRefused(
        () -> increment.run(Launch.grid(3).cluster(2), 3, ints, 1), "multiple of the cluster");
    assertRefused(() -> increment.run(Launch.over(1L << 50), 3, ints, 1), "2147483647 blocks in x");
    assertRefused(() -> increment.run(ONE.sharedBytes(1 << 30), 3, ints, 1), "such bytes");
    assertRefused(() -> Launch.over(-1), "Launch.over");
    increment.run(Launch.over(0), 3, ints, 100);
    increment.run(Launch.over(3), ints.length(), ints.pointer(), 1);
    assertArrayEquals(new int[] {2, 3, 4}, ints.toArray());

    Kernel readyMade = gpu.load("\ufeff" + Kernels.ptx(SOURCE).replace("\n", "\r\n"), "increment");
    readyMade.run(Launch.over(3), 3, ints, 1);
    assertEquals(5, ints.get(2));
    assertRefused(() -> readyMade.run(ONE, 3f, ints, 1), "argument 1 is a float, not a .u32");
    assertThrowsSaying(
        CudaException.class, () -> gpu.load(Kernels.ptx(SOURCE), "missing"), "'missing'");
    assertThrowsSaying(
        CudaException.class, () -> gpu.load("nonsense", "increment"), "CUDA_ERROR_INVALID");
    readyMade.close();
    assertClosed(() -> readyMade.run(ONE, 3, ints, 1));
  }

  /** The test driver finds no sizes in these names, so on it they come from the types alone. */
  @ChildTest(
      classes = Classes.OWN,
      nvrtc = {12, 13},
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache",
      environment = "JCUDA_DOUBLE_DRIVER_VERSION=12030")
  void signaturesAreRead() {
    Source source =
        Source.of(
            """
            template <class T> __global__ void scale(T *, T, size_t) {}
            template <class T, int N> struct Vec { T v[N]; };
            namespace ns {
              struct P { int x; };
              enum Mode { A };
              __global__ void odd(P, P *, void *, Mode, bool, unsigned char **, long long) {}
              namespace in { __global__ void deep(const Vec<float, 3> *, Vec<P, 2>, const P *const *, float (*)[4]) {} }
            }
            typedef float real;
            __global__ void saxpy(int, real, const float *__restrict__, volatile float4 *, const float *) {}
            __global__ void none() {}
            """);
    String size = Platform.isWindows() ? "unsigned long long" : "unsigned long";
    List<String> expected =
        List.of(
            "scale<double>(double*, double, " + size + ")",
            "ns::odd(ns::P, ns::P*, void*, ns::Mode, bool, unsigned char**, long long)",
            "ns::in::deep(const Vec<float, 3>*, Vec<ns::P, 2>, const ns::P* const*, float[4]*)",
            "saxpy(int, float, const float*, volatile float4*, const float*)",
            "none()");
    String[] names = expected.stream().map(each -> each.split("\\(")[0]).toArray(String[]::new);
    assertEquals(expected, gpu.compileAll(source, names).stream().map(Kernel::toString).toList());
  }

  @ApiTest
  void theLogHasTheUsersLines() throws IOException {
    String broken = "\ufeff// Größe\r\n__global__ void k() {\r\n  undeclared();\r\n}";
    Path file = Files.writeString(Path.of("broken.cu"), broken);
    CompileException failure =
        assertThrowsSaying(
            CompileException.class,
            () -> gpu.compile(Source.read(file), "k"),
            "broken.cu(3): error",
            "NVRTC 1",
            "-arch=");
    assertContains(failure.log(), "undeclared");
    assertThrowsSaying(
        CompileException.class,
        () -> gpu.compile(SOURCE, "incremnet"),
        "no single kernel named incremnet");
    assertThrowsSaying(
        CompileException.class,
        () -> gpu.compile(Source.of(SOURCE).options("--bogus"), "fault"),
        "--bogus");
    Files.writeString(file, "__global__ void k() {}", StandardCharsets.UTF_16);
    assertRefused(() -> gpu.compile(Source.read(file), "k"), "UTF-16");
    assertContains(
        gpu.compile("__global__ void k() { int unused; } // no end of line \\", "k").log(),
        "kernel.cu(1): warning");
  }

  @ApiTest
  void aHeaderFindsItsNeighboursButNothingIsTakenFromTheWorkingFolder() throws IOException {
    Path inner = Files.createDirectories(Path.of("library/inner"));
    Files.writeString(inner.resolve("first.h"), "#include \"second.h\"");
    Files.writeString(inner.resolve("second.h"), "__global__ void k() { int unused; }");
    Source source = Source.of("#include <inner/first.h>").includeFolder(inner.getParent());
    assertContains(gpu.compile(source, "k").log(), "second.h(1): warning");
    Source given =
        Source.of("#include \"given.h\"").header("given.h", "__global__ void k() { int unused; }");
    assertContains(gpu.compile(given, "k").log(), "given.h(1): warning");

    Files.copy(inner.resolve("second.h"), Path.of("stray.h"));
    Source stray = Source.of("#include \"stray.h\"").named("my \"own\".cu");
    assertThrowsSaying(
        CompileException.class, () -> gpu.compile(stray, "k"), "own", ".cu(1)", "stray.h");
  }

  /** These include their neighbours in quotes, several levels deep. */
  @ChildTest(
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache",
      environment = "JCUDA_DOUBLE_DRIVER_VERSION=12030",
      timeoutSeconds = 120)
  void cudasOwnHeadersAreFound() {
    String source =
        """
        #include <cooperative_groups.h>
        #include <cuda_fp16.h>
        __global__ void k(__half *out) { out[cooperative_groups::this_grid().thread_rank()] = 1; }
        """;
    assertEquals("k(__half*)", gpu.compile(source, "k").toString());
  }

  @GpuApiTest
  void gridsClustersAndSharedMemoryCanBeSet() {
    assumeTrue(gpu.computeCapability() >= 90, "Clusters need compute capability 9.0");
    String source =
        """
        #include <cooperative_groups.h>
        __global__ void neighbours(int *out, int last) {
          extern __shared__ int shared[];
          auto cluster = cooperative_groups::this_cluster();
          shared[last] = blockIdx.x;
          cluster.sync();
          out[blockIdx.x] = cluster.map_shared_rank(shared, cluster.block_rank() ^ 1)[last];
          cluster.sync();
        }
        __global__ void __launch_bounds__(64) places(int width, int height, int *out) {
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          if (x < width && y < height) out[y * width + x] = y * width + x;
        }
        """;
    List<Kernel> kernels = gpu.compileAll(Source.of(source), "neighbours", "places");
    IntArray out = gpu.allocateInts(101 * 37);
    kernels.get(0).run(Launch.over(3).block(1).cluster(2).sharedBytes(100_000), out, 24_999);
    assertArrayEquals(new int[] {1, 0, 3, 2}, out.slice(0, 4).toArray());
    kernels.get(1).run(Launch.over(101, 37), 101, 37, out);
    assertArrayEquals(IntStream.range(0, 101 * 37).toArray(), out.toArray());
    assertEquals(64, kernels.get(1).maxThreadsPerBlock());
  }

  @SourceTest
  void aKernelTakesManyArguments() {
    List<String> names = IntStream.range(0, 40).mapToObj(i -> "p" + i).toList();
    String source = "__global__ void sum(long long *out, int %s) { *out = %s; }";
    Kernel sum =
        gpu.compile(
            source.formatted(String.join(", int ", names), String.join(" + ", names)), "sum");
    LongArray out = gpu.allocateLongs(1);
    sum.run(ONE, Stream.concat(Stream.of(out), IntStream.range(0, 40).boxed()).toArray());
    assertEquals(Backend.current() == Backend.GPU ? 780 : 0, out.get(0));
  }
}
