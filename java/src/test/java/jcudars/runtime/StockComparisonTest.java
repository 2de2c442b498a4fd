package jcudars.runtime;

import static jcuda.runtime.JCuda.cudaArrayGetInfo;
import static jcuda.runtime.JCuda.cudaArrayLayered;
import static jcuda.runtime.JCuda.cudaCreateChannelDesc;
import static jcuda.runtime.JCuda.cudaDeviceCanAccessPeer;
import static jcuda.runtime.JCuda.cudaDeviceDisablePeerAccess;
import static jcuda.runtime.JCuda.cudaDeviceEnablePeerAccess;
import static jcuda.runtime.JCuda.cudaDeviceGetAttribute;
import static jcuda.runtime.JCuda.cudaDeviceGetLimit;
import static jcuda.runtime.JCuda.cudaDeviceGetP2PAttribute;
import static jcuda.runtime.JCuda.cudaDeviceGetPCIBusId;
import static jcuda.runtime.JCuda.cudaDeviceGetStreamPriorityRange;
import static jcuda.runtime.JCuda.cudaDeviceGetTexture1DLinearMaxWidth;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcuda.runtime.JCuda.cudaGetErrorName;
import static jcuda.runtime.JCuda.cudaGetErrorString;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMalloc3D;
import static jcuda.runtime.JCuda.cudaMalloc3DArray;
import static jcuda.runtime.JCuda.cudaMemGetInfo;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaPeekAtLastError;
import static jcuda.runtime.JCuda.cudaPointerGetAttributes;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.JCuda.cudaStreamCreateWithFlags;
import static jcuda.runtime.JCuda.cudaThreadGetLimit;
import static jcuda.runtime.JCuda.cudaThreadSetLimit;
import static jcuda.runtime.cudaChannelFormatKind.cudaChannelFormatKindFloat;
import static jcuda.runtime.cudaDeviceAttr.cudaDevAttrCooperativeLaunch;
import static jcuda.runtime.cudaDeviceAttr.cudaDevAttrCooperativeMultiDeviceLaunch;
import static jcuda.runtime.cudaDeviceP2PAttr.cudaDevP2PAttrAccessSupported;
import static jcuda.runtime.cudaError.cudaErrorMemoryAllocation;
import static jcuda.runtime.cudaError.cudaSuccess;
import static jcuda.runtime.cudaLimit.cudaLimitMallocHeapSize;
import static jcuda.runtime.cudaLimit.cudaLimitPrintfFifoSize;
import static jcuda.runtime.cudaLimit.cudaLimitStackSize;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static jcudars.driver.Gpu.addressOf;
import static jcudars.driver.Gpu.direct;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Structs.fieldsOf;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaArray;
import jcuda.runtime.cudaChannelFormatDesc;
import jcuda.runtime.cudaDeviceProp;
import jcuda.runtime.cudaExtent;
import jcuda.runtime.cudaPitchedPtr;
import jcuda.runtime.cudaPointerAttributes;
import jcuda.runtime.cudaStream_t;
import jcudars.harness.Child;
import jcudars.harness.Testbed;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The published natives link their runtime statically, so no double can record their calls. Here
 * both answer the same questions about a real GPU.
 */
@SuppressWarnings("deprecation")
class StockComparisonTest {
  private static final String MARK = "answer: ";

  /** The published natives never fill this field in. */
  private static final String STOCK_OMITS = "property streamPrioritiesSupported";

  @ParameterizedTest
  @ValueSource(ints = {12, 13})
  void answersAreThoseOfThePublishedNatives(int runtime) {
    Map<String, String> ours = answersOf(questions().on(GPU, runtime));
    // Under the checker the published natives warn, and lose the name and the UUID.
    Map<String, String> stock =
        answersOf(questions().on(GPU).natives(Testbed.stock()).checker(false));
    assertEquals("0", stock.put(STOCK_OMITS, "1"));
    assertEquals(stock.keySet(), ours.keySet());
    assertAll(
        stock.keySet().stream().map(key -> () -> assertEquals(stock.get(key), ours.get(key), key)));
  }

  private static Child questions() {
    return Child.method(StockComparisonTest.class, "printAnswers");
  }

  private static Map<String, String> answersOf(Child child) {
    return child.run().assertPassed().lines().stream()
        .filter(line -> line.startsWith(MARK))
        .map(line -> line.substring(MARK.length()).split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static void answer(String question, Object value) {
    System.out.println(MARK + question + "=" + value);
  }

  /** A failed call's output is left out, since the published natives store junk there. */
  private static void askInt(String question, ToIntFunction<int[]> call) {
    int[] value = new int[1];
    int status = call.applyAsInt(value);
    answer(question, status == cudaSuccess ? value[0] : cudaGetErrorName(status));
  }

  private static void askLong(String question, ToIntFunction<long[]> call) {
    long[] value = new long[1];
    int status = call.applyAsInt(value);
    answer(question, status == cudaSuccess ? value[0] : cudaGetErrorName(status));
  }

  private static void askError(String question, int status) {
    answer(
        question,
        List.of(status, cudaGetErrorName(status), cudaGetLastError(), cudaPeekAtLastError()));
  }

  void printAnswers() {
    cudaDeviceProp device = filled(new cudaDeviceProp(), p -> ok(cudaGetDeviceProperties(p, 0)));
    // Off Windows the LUID and its mask are undefined.
    device.luid = null;
    device.luidDeviceNodeMask = 0;
    fieldsOf(device).forEach((name, value) -> answer("property " + name, value));
    printDeviceAnswers();
    printMemoryAnswers();
    printErrorAnswers();
  }

  private static void printDeviceAnswers() {
    IntStream.rangeClosed(1, cudaDevAttrCooperativeLaunch)
        .forEach(id -> askInt("attribute " + id, value -> cudaDeviceGetAttribute(value, id, 0)));
    askInt(
        "multi-device launch",
        value -> cudaDeviceGetAttribute(value, cudaDevAttrCooperativeMultiDeviceLaunch, 0));
    for (int limit :
        new int[] {cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize}) {
      askLong("limit " + limit, value -> cudaDeviceGetLimit(value, limit));
      askLong("thread limit " + limit, value -> cudaThreadGetLimit(value, limit));
    }
    askInt("devices", JCuda::cudaGetDeviceCount);
    askInt("driver", JCuda::cudaDriverGetVersion);
    askInt("flags", JCuda::cudaGetDeviceFlags);
    askInt("cache", JCuda::cudaThreadGetCacheConfig);
    askInt("banks", JCuda::cudaDeviceGetSharedMemConfig);
    askInt("priority", value -> cudaDeviceGetStreamPriorityRange(new int[1], value));
    askInt("own peer", value -> cudaDeviceCanAccessPeer(value, 0, 0));
    askInt(
        "own link", value -> cudaDeviceGetP2PAttribute(value, cudaDevP2PAttrAccessSupported, 0, 0));
    answer("bus", filled(new String[1], id -> cudaDeviceGetPCIBusId(id, 32, 0))[0]);
  }

  private static void printMemoryAnswers() {
    cudaChannelFormatDesc channel = cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
    answer("channel", fieldsOf(channel));
    askLong("texture width", value -> cudaDeviceGetTexture1DLinearMaxWidth(value, channel, 0));
    askLong("memory", value -> cudaMemGetInfo(new long[1], value));
    cudaPitchedPtr box =
        filled(new cudaPitchedPtr(), p -> ok(cudaMalloc3D(p, new cudaExtent(700, 5, 3))));
    answer("box", List.of(box.pitch, box.xsize, box.ysize));
    var where =
        filled(
            new cudaPointerAttributes(),
            a -> ok(cudaPointerGetAttributes(a, box.ptr.withByteOffset(40))));
    answer(
        "where",
        List.of(
            where.type,
            where.device,
            addressOf(where.hostPointer),
            addressOf(where.devicePointer) - addressOf(box.ptr)));
    cudaArray array =
        filled(
            new cudaArray(),
            a -> ok(cudaMalloc3DArray(a, channel, new cudaExtent(9, 5, 3), cudaArrayLayered)));
    cudaChannelFormatDesc read = new cudaChannelFormatDesc();
    cudaExtent extent = new cudaExtent();
    askInt("array flags", flags -> cudaArrayGetInfo(read, extent, flags, array));
    answer("array", List.of(fieldsOf(read), fieldsOf(extent)));
  }

  private static void printErrorAnswers() {
    askError("absent device", cudaSetDevice(99));
    askError("absent device's properties", cudaGetDeviceProperties(new cudaDeviceProp(), 99));
    askError("too much memory", cudaMalloc(new Pointer(), 1L << 45));
    askError("free of null", cudaFree(new Pointer()));
    askError("free of junk", cudaFree(new Pointer().withByteOffset(64)));
    askError(
        "copy to null",
        cudaMemcpy(new Pointer(), Pointer.to(direct(4)), 4, cudaMemcpyHostToDevice));
    askError(
        "long copy to null",
        cudaMemcpy(new Pointer(), Pointer.to(direct(1 << 22)), 1 << 22, cudaMemcpyHostToDevice));
    askError("own peer access", cudaDeviceEnablePeerAccess(0, 0));
    askError("no peer access", cudaDeviceDisablePeerAccess(0));
    askError("unknown stream flags", cudaStreamCreateWithFlags(new cudaStream_t(), 64));
    askError("unknown limit", cudaThreadSetLimit(99, 1));
    answer("text", cudaGetErrorString(cudaErrorMemoryAllocation));
  }
}
