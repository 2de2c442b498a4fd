package jcudars.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import jcuda.rs.CompileException;
import jcuda.rs.DoubleArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Source;
import jcudars.harness.Backend;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.function.Executable;

/** Kernels as people write them for nvcc. Each named k stores one number, which a GPU checks. */
class SourcesTest extends WithGpu {
  private static String storing(String value) {
    return "\n__global__ void k(double *out) { *out = " + value + "; }\n";
  }

  private Executable gives(double expected, String text) {
    return gives(expected, Source.of(text));
  }

  private Executable gives(double expected, Source source) {
    return () -> {
      Kernel kernel = gpu.compile(source, "k");
      assertEquals("k(double*)", kernel.toString());
      assertFalse(kernel.log().matches("(?s).*(jcuda_|/include/).*"), kernel.log());
      if (Backend.current() == Backend.GPU) {
        DoubleArray out = gpu.upload(new double[] {-1});
        kernel.run(Launch.grid(1).block(1), out);
        assertEquals(expected, out.get(0), 1e-12);
      }
    };
  }

  private Executable fails(String text, String... words) {
    return () -> {
      String message =
          assertThrowsSaying(CompileException.class, () -> gpu.compile(text, "k"), words)
              .getMessage();
      assertFalse(message.matches("(?s).*(jcuda_|__nv_name_map|/dev/null).*"), message);
    };
  }

  private static String including(String headers) {
    return String.join(
        "", Stream.of(headers.split(" ")).map(each -> "#include <" + each + ">\n").toList());
  }

  @SourceTest
  void theHeadersOfCAndCudaCompile() {
    String limits =
        """
        static_assert(INT_MAX == 0x7fffffff && UINT64_MAX == ~0ull && INT16_MIN == -32768 && LONG_MAX > 0);
        static_assert(FLT_EPSILON == 1.f / (1 << 23) && DBL_MIN == 0x1p-1022 && FLT_MAX == 0x1.fffffep127f);
        struct S { char a; double b; };
        static_assert(offsetof(S, b) == 8 && sizeof(uint_fast16_t) >= 2);
        __constant__ float lowest = -INFINITY;
        """;
    assertAll(
        gives(
            Math.PI,
            including(
                    "assert.h float.h limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h")
                + limits
                + storing("lowest < -FLT_MAX ? M_PI : 0")),
        gives(
            Math.PI,
            including("cassert cfloat climits cmath cstddef cstdint cstdio")
                + limits
                + storing("std::isnan(NAN) * std::acos(std::int32_t(-1))")),
        gives(Math.E, limits + storing("M_E * uint(1) * int64_t(1)")),
        gives(2, "__device__ int two() { register int n = 2; return n; }" + storing("two()")),
        gives(11, storing("sqrt(9) + pow(2, 3) + std::floor(0.5f) + fmax(-1.f, 0.)")),
        gives(
            1,
            including("cuda.h cuda_runtime.h device_launch_parameters.h")
                + storing("CUDA_VERSION >= 12000 && sizeof(CUdeviceptr) == 8")),
        gives(
            1.5,
            including("cublas_v2.h cufft.h")
                + storing("float(__float2half(1.5f)) + cuCimagf(cufftComplex{})")));
  }

  @SourceTest
  void theLibraryOfCppComesFromCccl() {
    assertAll(
        gives(
            7,
            including("algorithm limits type_traits utility array")
                + """
                template <class T> __device__ std::enable_if_t<std::is_integral<T>::value, T> same(T x) { return x; }
                __device__ int seven() {
                  std::array<int, 2> two = {std::numeric_limits<int>::max(), 7};
                  std::swap(two[0], two[1]);
                  return std::min(same(two[0]), std::make_pair(two[1], 0).first);
                }\
                """
                + storing("seven()")),
        gives(
            5,
            including("limits.h thrust/complex.h")
                + storing("thrust::abs(thrust::complex<float>(3, 4))")),
        gives(
            5,
            including("complex cmath")
                + "using namespace std;"
                + storing("std::abs(complex<double>(3, 4))")),
        gives(
            4,
            including("cstdint cuda_fp16.h cub/cub.cuh thrust/device_vector.h")
                + """
                __device__ int sum(std::uint8_t value) {
                  __shared__ cub::BlockReduce<int, 1>::TempStorage storage;
                  return cub::BlockReduce<int, 1>(storage).Sum(value);
                }\
                """
                + storing("sum(4)")));
  }

  @SourceTest
  void theUsersOwnDefinitionsWin() {
    assertAll(
        () -> assertEquals("&k(double*)", gpu.compile(storing("1"), "&k").toString()),
        gives(12, "#define F 12\n#define T 1\n#define A 2\n#define value 3\n" + storing("F")),
        gives(
            3,
            "typedef long int64_t; const double M_PI = 3; struct uint {};"
                + storing("INFINITY > 0 ? M_PI : uint32_t(0)")),
        gives(
            8,
            "typedef unsigned long uint64_t;\n#include <stdint.h>\ntypedef long int64_t;"
                + storing("int8_t(8)")),
        gives(
            2, Source.of("#include <math.h>" + storing("M_PI")).header("math.h", "#define M_PI 2")),
        gives(9, "__device__ int k(int x) { return x * x; }\nextern \"C\"" + storing("k(3)")),
        gives(
            9,
            "__device__ void k(double &x) { x = 9; }\n__global__ void k(double *out) { k(*out); }"),
        () ->
            assertEquals(
                "k(Box<Later>*, float)",
                gpu.compile(
                        "struct Later; template <class T> struct Box { T value; };\n"
                            + "__global__ void k(Box<Later> *, float) {}",
                        "k")
                    .toString()));
  }

  @SourceTest
  void hostCodeIsLeftOut() {
    String program =
        including("iostream vector stdio.h sys/time.h thrust/sort.h cuda_runtime.h")
            + """
            using namespace std;
            #define CHECK(call) do { if (call) { cerr << "failed {" << endl; exit(1); } } while (0)
            #define BOTH __host__ __device__
            #define NAMED(n) constant##n
            static std::vector<float> results(100);
            float x[1 << 28];
            const int constant2 = 2;
            constexpr int twice(int x) { return 2 * x; }
            struct Timer { timeval start; Timer() : start{} { gettimeofday(&start, 0); } };
            struct Point {
              int x;
              Point() : x(rand()) {}
              BOTH Point(int x) : x(x) {}
              __host__ void print() const { cout << x; }
              void save(FILE *file);
            };
            void Point::save(FILE *file) { fprintf(file, "%d", x); }
            ostream &operator<<(ostream &to, Point point) { return to << point.x; }
            template <class T> struct Weight { static const int value = 1; };
            template <> struct Weight<Point> { static const int value = 10; };
            extern "C" { void out(const char *path) { fclose(fopen(path, "w")); } }
            """
            + storing("twice(Point(3).x) + NAMED(2) + Weight<Point>::value")
            + """
            #ifdef _WIN32
            int wmain() {
            #else
            int main() {
            #endif
              double *result;
              CHECK(cudaMalloc(&result, 8));
              k<<<1, 1>>>(result);
              thrust::sort(results.begin(), results.end());
            }
            """;
    String many = "void each%d() { fflush(stdout); }\n";
    StringBuilder crowded = new StringBuilder();
    for (int i = 0; i < 300; i++) {
      crowded.append(many.formatted(i));
    }
    assertRefused(() -> gpu.compile(program, "k").variable("x"), "variable named x");
    assertAll(gives(18, program), gives(1, crowded + storing("1")));
  }

  @SourceTest
  void whatCannotCompileIsExplainedInTheUsersTerms() {
    String host = "#include <stdio.h>\nint main() { return 0; }\n";
    assertAll(
        fails(
            "__global__ void k(int *x) {\n  if (*x < 0) {\n    *x = 0;\n}\n",
            "expected a \"}\"",
            "kernel.cu(1)"),
        fails(host + storing("slip"), "kernel.cu(4): error", "\"slip\" is undefined"),
        fails(
            host + "struct P { flaot x; };" + storing("P().x"), "kernel.cu(3): error", "\"flaot\""),
        // Without its host overload, the call would go to the other in silence.
        fails(
            host
                + "__device__ int f(float) { return 1; }\nint f(int) { return getchar(); }"
                + storing("f(1)"),
            "uses host code",
            "getchar"),
        fails(
            host
                + "template <class T> struct W { static const int n = 1; };\n"
                + "template <> struct W<int> { static const int n = sizeof(FILE); };"
                + storing("W<int>::n"),
            "\"FILE\""),
        fails(host + "static_assert(sizeof(int) == 2, \"too wide\");" + storing("1"), "too wide"),
        fails(
            "#include <thrust/sort.h>\n__global__ void k(int *x) { thrust::sort(x, x + 2); }",
            "Thrust's algorithms",
            "leave them out"),
        fails(
            "#include <vector>\n__global__ void k() { std::vector<int> all; }",
            "std::vector has no version for the GPU"),
        fails(
            "#include <thrust/device_allocator.h>" + storing("1"),
            "comes from <thrust/device_allocator.h>"),
        fails(
            "#include <opencv2/core.hpp>" + storing("1"),
            "opencv2/core.hpp",
            "#ifndef __CUDACC_RTC__"),
        fails(
            "__global__ void k(int) {}\n__global__ void k(float) {}", "no single kernel named k"));
  }

  @SourceTest
  void headersAreReadAsTheSourceIs() throws Exception {
    Path jar = Path.of("program.jar");
    Source inJar;
    try (FileSystem content = FileSystems.newFileSystem(jar, Map.of("create", true))) {
      inJar = Source.read(layOut(content.getPath("/kernels")));
      String name = Anchor.class.getName().replace('.', '/') + ".class";
      Path copy = content.getPath(name);
      Files.createDirectories(copy.getParent());
      Files.copy(Testbed.locationOf(Anchor.class).resolve(name), copy);
    }
    Path file = layOut(Path.of("my kernels"));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      Class<?> anchor = loader.loadClass(Anchor.class.getName());
      assertAll(
          gives(7, inJar),
          gives(7, Source.read(file)),
          gives(7, Source.resource(anchor, "/kernels/k.cu")),
          gives(7, Source.resource(anchor, "../../kernels/k.cu")));
      assertThrows(NoSuchFileException.class, () -> Source.resource(anchor, "k.cu"));
    }

    Path header = file.resolveSibling("common.h");
    Files.writeString(header, "// Größe\n#define FOUR 4\n", ISO_8859_1);
    assertAll(gives(7, Source.read(file)));
    Files.writeString(header, "#define FOUR 4\n#define WORD \"Größe\"\n", ISO_8859_1);
    assertThrowsSaying(
        CompileException.class,
        () -> gpu.compile(Source.read(file), "k"),
        "common.h(2)",
        "Latin-1");
    assertRefused(() -> Source.read(header), "common.h(2)", "not UTF-8");
    Files.writeString(header, "#define FOUR 4\n", UTF_16);
    assertContains(
        assertThrows(CompileException.class, () -> gpu.compile(Source.read(file), "k")).log(),
        "common.h",
        "UTF-16");
  }

  /** Two headers have one name, and one is reached in two ways. All are saved as on Windows. */
  private static Path layOut(Path folder) throws IOException {
    Files.createDirectories(folder.resolve("parts"));
    Map<String, String> files =
        Map.of(
            "k.cu",
            "#include \"common.h\"\n"
                + "#include \"parts/three.cuh\"\n"
                + "#if 0\n"
                + "#include \"absent.h\"\n"
                + "#endif"
                + storing("FOUR + three()"),
            "common.h",
            "#pragma once\nenum { FOUR = 4 };\ninline void report() { fflush(stderr); }",
            "parts/common.h",
            "#define THREE 3 // no end of line",
            "parts/three.cuh",
            "#include \"common.h\"\n"
                + "#include \"../common.h\"\n"
                + "__device__ int three() { return THREE; }");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(
          folder.resolve(file.getKey()), "\ufeff" + file.getValue().replace("\n", "\r\n"));
    }
    return folder.resolve("k.cu");
  }

  /** A class to put in a jar. */
  static final class Anchor {}
}
