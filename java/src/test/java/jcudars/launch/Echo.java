package jcudars.launch;

import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcudars.driver.Gpu.filled;
import static jcudars.harness.Device.allocate;
import static jcudars.harness.Statuses.ok;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcudars.harness.Kernels;

/** A kernel that writes its parameters end to end. The double builds it from its name. */
final class Echo {
  private static final String SOURCE =
      """
      template <int N> struct alignas((N | 8) & -(N | 8)) Bytes { char at[N]; };
      template <int N> __device__ void put(char *&out, const Bytes<N> &value) {
        for (int i = 0; i < N; i++) *out++ = value.at[i];
      }
      extern "C" __global__ void %s(char *out%s) {%s}
      """;

  final String name;
  final CUfunction function;
  final CUdeviceptr out;
  final int bytes;

  /** Takes the sizes of the parameters that follow the first, which is {@link #out}. */
  Echo(int... sizes) {
    name = "echo" + forEach(sizes, i -> "_" + sizes[i]);
    String parameters = forEach(sizes, i -> ", Bytes<%d> p%d".formatted(sizes[i], i));
    String body = forEach(sizes, i -> "put(out, p%d);".formatted(i));
    function = Kernels.function(SOURCE.formatted(name, parameters, body), name);
    bytes = IntStream.of(sizes).sum();
    out = allocate(bytes);
  }

  private static String forEach(int[] sizes, IntFunction<String> text) {
    return IntStream.range(0, sizes.length).mapToObj(text).collect(Collectors.joining());
  }

  /** The whole parameter list for these values. */
  Pointer list(Pointer... values) {
    return Pointer.to(
        Stream.concat(Stream.of(Pointer.to(out)), Stream.of(values)).toArray(Pointer[]::new));
  }

  byte[] run(Pointer... values) {
    return launch(list(values), null);
  }

  /** Gives the bytes that the kernel received. */
  byte[] launch(Pointer parameters, Pointer extra) {
    ok(cuMemsetD8(out, (byte) 0x5a, bytes));
    ok(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, null, parameters, extra));
    return received();
  }

  byte[] received() {
    return filled(new byte[bytes], seen -> ok(cuMemcpyDtoH(Pointer.to(seen), out, bytes)));
  }

  /** The bytes of these numbers, end to end. */
  static byte[] bytesOf(Number... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(8 * numbers.length).order(ByteOrder.nativeOrder());
    for (Number number : numbers) {
      if (number instanceof Long value) {
        bytes.putLong(value);
      } else {
        bytes.putInt((Integer) number);
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }
}
