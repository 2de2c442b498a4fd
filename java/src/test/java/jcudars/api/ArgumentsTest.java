package jcudars.api;

import static jcudars.harness.Statuses.assertRefused;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jcuda.rs.Addresses;
import jcuda.rs.ByteArray;
import jcuda.rs.FloatArray;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Source;
import jcuda.rs.Struct;
import jcuda.rs.Type;
import jcudars.harness.Kernels;

/** Each argument is checked by its parameter's type. */
class ArgumentsTest extends WithGpu {
  private static final Launch ONE = Launch.grid(1).block(1);

  /** The test driver takes the size from the name, and echoes as the body does. */
  private Kernel echo(int size, String declarations) {
    String kernel =
        "\nextern \"C\" __global__ void echo_%d(char *out, S s) { memcpy(out, &s, %1$d); }";
    return gpu.compile(declarations + kernel.formatted(size), "echo_" + size);
  }

  private ByteBuffer echoed(Kernel echo, Object value) {
    ByteArray out = gpu.allocateBytes(64);
    echo.run(ONE, out, value);
    return ByteBuffer.wrap(out.toArray()).order(ByteOrder.LITTLE_ENDIAN);
  }

  @ApiTest
  void aStructIsCheckedMemberByMember() {
    FloatArray floats = gpu.allocateFloats(8);
    Kernel gain = echo(16, "struct S { float *out; float gain; };");
    assertEquals(2, echoed(gain, Struct.of(floats, 2f)).getFloat(8));
    assertRefused(
        () -> echoed(gain, Struct.of(floats, 2.0)), "argument 2", "gain is a double, not a float");
    assertRefused(() -> echoed(gain, Struct.of(floats, 2)), "gain is an int, not a float");
    assertRefused(
        () -> echoed(gain, Struct.of(gpu.allocateInts(1), 2f)), "an IntArray, not a float*");
    assertRefused(
        () -> echoed(gain, Struct.of(floats, 0f, 2f)), "at byte 12, where S has no member");
    assertEquals(2, echoed(gain, Struct.of(Addresses.of(floats.pointer()), 2f, 0)).getFloat(8));
    assertEquals(7, echoed(gain, Struct.ofBytes(new byte[] {7}).alignedTo(16)).get(0));

    Kernel padded = echo(24, "struct S { int n; float2 v; const float4 *in; };");
    ByteBuffer got = echoed(padded, Struct.of(1, Struct.of(2f, 3f), floats));
    assertEquals(List.of(1, 2f, 3f), List.of(got.getInt(0), got.getFloat(8), got.getFloat(12)));
    assertRefused(
        () -> echoed(padded, Struct.of(1, 2f, 3f, floats.slice(1, 8))),
        "4 bytes past a multiple of 16");

    Kernel derived =
        echo(
            32,
            """
            class Base { short hidden[2][2]; public: __device__ Base() {} };
            enum class Mode : char { A, B };
            struct S : Base { Mode mode; bool flag; long long count; static const int N = 1; S *next; };\
            """);
    got = echoed(derived, Struct.of(new int[] {1, 2, 3, 4}, 1, true, -5, null));
    assertEquals(
        List.of(0x0004000300020001L, (short) 0x0101, -5L),
        List.of(got.getLong(0), got.getShort(8), got.getLong(16)));

    Kernel packed = echo(8, "struct S { union { int i; float f; }; unsigned low : 3, high : 9; };");
    assertEquals(2, echoed(packed, Struct.of(2f, 9)).getFloat(0));
    assertEquals(9, echoed(packed, Struct.of(2, 9)).getInt(4));
    assertRefused(() -> echoed(packed, Struct.of(2.0)), "a double at byte 0");
  }

  @ApiTest
  void anIntegerOfAnyWidthMustFit() {
    Kernel letter = echo(1, "typedef char S;");
    assertEquals('G', echoed(letter, 'G').get(0));
    assertEquals(-128, echoed(letter, -128L).get(0));
    assertRefused(
        () -> echoed(letter, '\u20ac'), "a Java char of 8364, which does not fit a char of 1 byte");
    Kernel unsigned = echo(4, "typedef unsigned S;");
    assertEquals(-1, echoed(unsigned, 0xffffffffL).getInt(0));
    assertEquals(-1, echoed(unsigned, -1).getInt(0));
    assertRefused(() -> echoed(unsigned, -1L), "does not fit an unsigned");
    assertRefused(() -> echoed(unsigned, 1L << 32), "does not fit");
    assertEquals(-56, echoed(echo(1, "enum S : unsigned char { A = 200 };"), 200).get(0));
  }

  @SourceTest
  void aPointerTakesTheArraysThatHoldItsType() {
    String bytes = "BOOL I8 U8 ";
    Map<String, String> takes =
        Map.of(
            "float", "F32 C64",
            "short", "I16 U16 F16 BF16",
            "half", bytes + "I16 U16 F16",
            "half2", bytes + "I16 U16 I32 U32 F16",
            "nv_bfloat16", bytes + "I16 U16 BF16",
            "float4", bytes + "F32 C64",
            "double2", bytes + "F64 C128",
            "uchar4", bytes + "I16 U16 I32 U32 I64 U64",
            "float *", "I64 U64");
    List<String> types = new ArrayList<>(takes.keySet());
    Source source =
        Source.of(
            "#include <cuda_fp16.h>\n"
                + "#include <cuda_bf16.h>\n"
                + "struct alignas(32) Own { float x; };\n"
                + "template <class T> __global__ void k(T const *) {}");
    types.add("Own");
    List<Kernel> kernels =
        gpu.compileAll(
            source, types.stream().map(type -> "k<" + type + ">").toArray(String[]::new));
    for (int i = 0; i < takes.size(); i++) {
      Set<Type> accepted = EnumSet.noneOf(Type.class);
      for (Type type : Type.values()) {
        try {
          kernels.get(i).run(ONE, gpu.allocate(type, 4));
          accepted.add(type);
        } catch (IllegalArgumentException refused) {
          // The sets are compared below.
        }
      }
      assertEquals(
          Set.copyOf(Stream.of(takes.get(types.get(i)).split(" ")).map(Type::valueOf).toList()),
          accepted,
          types.get(i));
    }
    FloatArray floats = gpu.allocateFloats(16);
    Kernel own = kernels.get(takes.size());
    own.run(ONE, floats.slice(8, 16));
    assertRefused(() -> own.run(ONE, floats.slice(4, 16)), "16 bytes past a multiple of 32");
    Kernel vectors = kernels.get(types.indexOf("float4"));
    assertRefused(
        () -> vectors.run(ONE, floats.slice(1, 9)),
        "4 bytes past a multiple of 16",
        "const float4*");
    assertRefused(() -> vectors.run(ONE, floats.pointer().withByteOffset(8)), "8 bytes past");
  }

  @SourceTest
  void aRareTypeLeavesTheOthersChecked() {
    String source =
        """
        __device__ int global;
        template <int *P> struct At { int x; };
        struct Own { int member; };
        __global__ void function(float (*)(float), int Own::*, float, float *) {}
        __global__ void none(decltype(nullptr), char *__restrict__ *, float, float *) {}
        __global__ void address(At<&global> *, long long, float, float *) {}
        """;
    FloatArray floats = gpu.allocateFloats(1);
    gpu.compile(source, "none").run(ONE, null, gpu.allocateLongs(1), 3f, floats);
    IntArray ints = gpu.allocateInts(1);
    for (Kernel kernel : gpu.compileAll(Source.of(source), "function", "address")) {
      kernel.run(ONE, null, 0L, 3f, floats);
      assertRefused(
          () -> kernel.run(ONE, null, 0L, 3, floats), "argument 3 is an int, not a float");
      assertRefused(() -> kernel.run(ONE, null, 0L, 3f, ints), "argument 4 is an IntArray");
    }
  }

  @SourceTest
  void readyMadeCodeIsCheckedByItsPtxAndItsSymbols() {
    String ptx =
        Kernels.ptx(
            """
            extern "C" __global__ void plain(float *, float, int, bool, float2) {}
            template <class T> __global__ void typed(T, const T *) {}
            template __global__ void typed(double, const double *);
            """);
    // The test driver plays one of CUDA 12.
    ptx = ptx.replaceFirst("version 9.\\d", "version 8.0");
    Kernel plain = gpu.load(ptx, "plain");
    Kernel typed = gpu.load(ptx, "_Z5typedIdEvT_PKS0_");
    FloatArray floats = gpu.allocateFloats(1);
    Struct pair = Struct.of(1f, 2f);
    plain.run(ONE, floats, 1f, floats.length(), true, pair);
    typed.run(ONE, 1.0, gpu.allocateDoubles(1));
    assertAll(
        () ->
            assertRefused(
                () -> plain.run(ONE, floats, 1, 2, true, pair), "2 is an int, not a float"),
        () ->
            assertRefused(
                () -> plain.run(ONE, floats, 1f, 2f, true, pair), "3 is a float, not a .u32"),
        () -> assertRefused(() -> plain.run(ONE, 1, 1f, 2, true, pair), "1 is an int, not a .u64"),
        () -> assertRefused(() -> plain.run(ONE, floats), "takes 5 arguments"),
        () -> assertRefused(() -> typed.run(ONE, 1.0, floats), "not a const double*"));
  }
}
