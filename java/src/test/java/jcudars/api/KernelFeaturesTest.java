package jcudars.api;

import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcuda.rs.CompileException;
import jcuda.rs.FloatArray;
import jcuda.rs.GpuStream;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Source;
import jcuda.rs.Type;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Kernels;
import jcudars.harness.MathsLibrary;
import jcudars.harness.Testbed;

/** What a kernel needs from Java besides its arguments. */
class KernelFeaturesTest extends WithGpu {
  private static final Launch ONE = Launch.grid(1).block(1);
  private static final Source CALLER =
      Source.of(
          "extern __device__ int factor;\n"
              + "__device__ int scaled(int);\n"
              + "__global__ void k(int *n) { *n = scaled(*n) + factor; }");
  private static final String CALLED =
      "__device__ int factor = 3;\n__device__ int scaled(int n) { return n * factor; }";

  @GpuApiTest
  void variablesAreTypedArrays() {
    String source =
        """
        #include <cuda_fp16.h>
        namespace filter { __constant__ float weights[2][2]; static __device__ unsigned calls = 5; }
        static __constant__ int unused[3];
        __device__ struct { int a; char b; } record;
        __device__ half2 halves[3];
        __managed__ double shared = 0.5;
        __global__ void sum(float *out) { *out = filter::weights[0][1] + filter::weights[1][1] + shared; filter::calls++; }
        __global__ void calls(float *out) { *out = filter::calls; }
        """;
    List<Kernel> kernels = gpu.compileAll(Source.of(source), "sum", "calls");
    Kernel sum = kernels.get(0);
    assertEquals(
        List.of(
            "FloatArray[4]",
            "IntArray[1]",
            "IntArray[3]",
            "ByteArray[8]",
            "F16[6]",
            "DoubleArray[1]"),
        Stream.of("filter::weights", "filter::calls", "unused", "record", "halves", "shared")
            .map(name -> sum.variable(name).toString())
            .toList());
    FloatArray out = gpu.allocateFloats(1);
    FloatArray weights = sum.floats("filter::weights");
    weights.copyFrom(new float[] {1, 30, 1, 4}, 0);
    sum.run(ONE, out);
    assertEquals(34.5, out.get(0));
    kernels.get(1).run(ONE, out);
    assertEquals(6, out.get(0));
    assertEquals(5, gpu.compile(source, "sum").ints("filter::calls").get(0), "Another load's");
    assertEquals(Type.U32, sum.variable("filter::calls", Type.U32).type());
    assertRefused(() -> sum.ints("filter::weights"), "holds float, not int");
    assertRefused(() -> sum.variable("weights"), "filter::weights, halves");
    kernels.forEach(Kernel::close);
    assertClosed(weights::toArray);

    Kernel readyMade =
        gpu.load(
            Kernels.ptx(
                "__device__ float gain = 2; extern \"C\" __global__ void k() { gain *= 3; }"),
            "k");
    readyMade.run(ONE);
    assertEquals(6, ((FloatArray) readyMade.variable("gain")).get(0));
  }

  @GpuApiTest
  void aVariableKeepsTheProgramsOrder() {
    String source =
        """
        __constant__ int in;
        __device__ int out;
        __global__ void late() {
          for (long long start = clock64(); clock64() - start < 100000000;);
          out = *(volatile int *) &in + 1;
        }\
        """;
    gpu.compile(source, "late").ints("out");
    Kernel late = gpu.compile(source, "late");
    GpuStream stream = gpu.newStream();
    late.run(ONE.on(stream));
    assertEquals(1, late.ints("out").get(0));
    IntArray in = late.ints("in");
    in.set(0, 10);
    late.run(ONE.on(stream));
    in.set(0, 20);
    assertEquals(11, late.ints("out").get(0));
  }

  @GpuApiTest
  void aCooperativeGridMeets() {
    Kernel meet =
        gpu.compile(
            """
            #include <cooperative_groups.h>
            __global__ void meet(int *n) {
              auto all = cooperative_groups::this_grid();
              if (!all.is_valid()) return;
              if (threadIdx.x == 0) atomicAdd(n, 1);
              all.sync();
              if (all.thread_rank() == 0) n[1] = n[0];
            }\
            """,
            "meet");
    int most = meet.residentBlocks(128, 0);
    IntArray n = gpu.allocateInts(2);
    meet.run(Launch.grid(most).block(128).cooperative(), n);
    assertArrayEquals(new int[] {most, most}, n.toArray());
    assertRefused(
        () -> meet.run(Launch.grid(most + 1).block(128).cooperative(), n),
        ".cooperative()",
        "at most " + most);
    assertEquals(0, meet.residentBlocks(128, 1 << 30));
  }

  @GpuApiTest
  void aKernelsOwnClusterSizeRoundsTheGridUp() {
    assumeTrue(gpu.computeCapability() >= 90, "Clusters need compute capability 9.0");
    Kernel count =
        gpu.compile(
            "__global__ void __cluster_dims__(4, 1, 1) count(int *n) { atomicAdd(n, 1); }",
            "count");
    IntArray n = gpu.allocateInts(1);
    count.run(Launch.over(5 * 32).block(32), n);
    assertEquals(8 * 32, n.get(0));
    assertRefused(() -> count.run(Launch.grid(5), n), "multiple of the cluster (4)");
    assertRefused(() -> count.run(Launch.grid(8).cluster(2), n), "__cluster_dims__(4)");
  }

  @GpuApiTest
  void sourcesAndObjectsAreLinked() throws IOException {
    Path ptx =
        Files.writeString(
            Path.of("called.ptx"), Kernels.ptx(CALLED, "-rdc=true"), StandardCharsets.US_ASCII);
    for (Source source : List.of(CALLER.link(Source.of(CALLED)), CALLER.link(ptx))) {
      Kernel kernel = gpu.compile(source, "k");
      IntArray n = gpu.upload(new int[] {2});
      kernel.run(ONE, n);
      kernel.ints("factor").set(0, 10);
      kernel.run(ONE, n);
      assertEquals(100, n.get(0));
    }
    assertThrowsSaying(
        CompileException.class,
        () -> gpu.compile(CALLER.options("-rdc=true"), "k"),
        "does not link",
        "scaled");
  }

  @GpuApiTest
  void aKernelLaunchesAKernel() throws IOException {
    Source source =
        Source.of(
            """
            __global__ void leaf(int *n) { atomicAdd(n, 1); }
            __global__ void root(int *n) { leaf<<<3, 4>>>(n); }
            int main() { root<<<1, 1>>>(0); cudaDeviceSynchronize(); }\
            """);
    Path toolkit = Path.of("/usr/local/cuda/lib64/libcudadevrt.a");
    assumeTrue(Files.exists(toolkit), "No toolkit is installed");
    IntArray n = gpu.allocateInts(1);
    assertThrowsSaying(CompileException.class, () -> gpu.compile(source, "root"), "-rdc=true");
    boolean isToolkits =
        Testbed.nvrtc(12).or(() -> Testbed.nvrtc(13)).orElseThrow().startsWith(toolkit.getParent());
    gpu.compile(isToolkits ? source.options("-rdc=true") : source.link(toolkit), "root")
        .run(ONE, n);
    assertEquals(12, n.get(0));
  }

  /** A driver's own linker would refuse the code of a newer NVRTC. */
  @ChildTest(
      on = Backend.DOUBLE,
      classes = Classes.OWN,
      nvrtc = 12,
      maths = 12,
      allJdks = false,
      jvmOptions = "-Djcuda.cache.dir=cache",
      environment = "JCUDA_DOUBLE_DRIVER_VERSION=12030")
  void anOlderDriverHasTheCodeLinkedByNvJitLink() {
    assumeTrue(new MathsLibrary("nvjitlink").real(12).isPresent(), "There is no nvJitLink 12");
    assertEquals("k(int*)", gpu.compile(CALLER.link(Source.of(CALLED)), "k").toString());
    assertThrowsSaying(
        CompileException.class,
        () -> gpu.compile(CALLER.options("-rdc=true"), "k"),
        "does not link");
  }

  @ChildTest(
      on = Backend.DOUBLE,
      classes = Classes.OWN,
      allJdks = false,
      jvmOptions = {"-Djcuda.cache.dir=cache", "-Djcuda.debug=true"})
  void inDebugModeCodeHasLineNumbers() throws IOException {
    increment();
    byte[] entry = Files.readAllBytes(KernelCacheTest.entriesIn(Path.of("cache")).get(0));
    assertTrue(new String(entry, StandardCharsets.ISO_8859_1).contains(".debug_line"));
  }
}
