package jcudars.differential;

import static jcuda.driver.CUjit_option.CU_JIT_GLOBAL_SYMBOL_NAMES;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUjit_option.CU_JIT_POSITION_INDEPENDENT_CODE;
import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_BUFFER_POINTER;
import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_BUFFER_SIZE;
import static jcuda.driver.JCudaDriver.CU_LAUNCH_PARAM_END;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUgraphNode;
import jcuda.driver.JITOptions;
import jcuda.runtime.cudaArray;
import jcudars.differential.Scenario.Kind;

/** The scenarios that reflection cannot think of: other tags, flags and shapes, and bad sizes. */
final class SpecialScenarios {
  private static final String JIT_CALLS = "cuModuleLoadDataJIT|cuLink(Create|AddData|AddFile)";
  private static final String ENUMERATIONS = "cuGraph(Get(Root)?Nodes|GetEdges|NodeGetDepend.*)";
  private static final long HUGE = (1L << 48) + (3L << 30);

  private final Call call;
  private final List<Scenario> scenarios = new ArrayList<>();

  private SpecialScenarios(Call call) {
    this.call = call;
  }

  static List<Scenario> of(Call call) {
    SpecialScenarios special = new SpecialScenarios(call);
    special.unions();
    special.memory();
    special.copies();
    special.code();
    special.launches();
    special.lists();
    special.sizesBeyondJavaMemory();
    return special.scenarios;
  }

  /** Makes CUDA 12 report the properties that CUDA 13 has only as these attributes. */
  @SuppressWarnings("deprecation")
  static void agreeAcrossVersions(Arguments arguments) {
    Map.of(
            "clockRate", CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
            "deviceOverlap", CUdevice_attribute.CU_DEVICE_ATTRIBUTE_GPU_OVERLAP,
            "kernelExecTimeoutEnabled", CUdevice_attribute.CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT,
            "computeMode", CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_MODE,
            "maxTexture1DLinear",
                CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH,
            "memoryClockRate", CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE,
            "singleToDoublePrecisionPerfRatio",
                CUdevice_attribute.CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
            "cooperativeMultiDeviceLaunch",
                CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH)
        .forEach(
            (name, id) ->
                arguments.preset("cudaGetDeviceProperties_v2 prop.%s a77%04x".formatted(name, id)));
  }

  private void add(String calls, String variant, Consumer<Arguments> change) {
    add(calls, variant, Kind.SUCCESS, change);
  }

  private void refuse(String calls, String variant, Consumer<Arguments> change) {
    add(calls, variant, Kind.REFUSAL, change);
  }

  private void add(String calls, String variant, Kind kind, Consumer<Arguments> change) {
    if (call.name().matches(calls)) {
      scenarios.add(Scenario.usual(call, variant, kind, change));
    }
  }

  private void unions() {
    for (int tag : new int[] {0, 1, 3}) {
      String resource = List.of("array", "mipmap", "linear", "pitch2D").get(tag);
      String answer = "* pResDesc.resType " + tag;
      add(
          "cu(Tex|Surf)ObjectCreate|cudaCreateSurfaceObject",
          resource,
          a -> a.set("pResDesc.resType", tag));
      add(".*ResourceDesc", resource, a -> a.preset(answer));
      add(".*ResourceDesc", "fresh " + resource, a -> renew(a.preset(answer), "pResDesc"));
    }
    add(".*Stream.etAttribute", "policy", a -> a.set("attr", 3));
    add(".*KernelNode.etAttribute", "cooperative", a -> a.set("attr", 2));
    refuse(".*(Stream|KernelNode).etAttribute", "unknown id", a -> a.set("attr", 999));
  }

  private void memory() {
    String managed = "cuMemAllocManaged|cudaMallocManaged";
    add(managed, "for the host", a -> a.set("flags", 2));
    add(managed, "huge for the host", a -> a.set("flags", 2).set(name(1), HUGE));
    add(
        "cudaMallocHost|cudaHostAlloc",
        "no bytes",
        a -> a.set("size", 0L).preset("* " + name(0) + " 0"));
    refuse(
        "cuMemHostRegister|cudaHostRegister", "array", a -> a.set(name(0), Values.array("array")));
    add("cuMemExportToShareableHandle", "fabric", a -> a.set("handleType", 8));
    add(
        "cuMemImportFromShareableHandle",
        "fabric",
        a -> a.set("shHandleType", 8).set("osHandle", a.buffer("osHandle")));
    add(
        "cuPointerGetAttribute",
        "into a handle",
        a -> a.set("attribute", 1).set("data", Pointer.to(Values.handle("data", CUcontext.class))));
    add("cudaMemPrefetchAsync", "to the host", a -> a.set("dstDevice", -1));
    add("cudaMemAdvise", "for the host", a -> a.set("device", -1));
    add(
        "cuMemAllocHost|cuMemHostAlloc|cudaMallocHost|cudaHostAlloc",
        "3 GiB",
        a -> a.set(name(1), 3L << 30));
    add("cudaMallocPitch", "one long", a -> a.set("pitch", new long[1]));
    add("cuDeviceGet", "negative ordinal", a -> a.preset("* device fffffffe"));
  }

  private void copies() {
    refuse(
        "cuMemcpy(HtoD|DtoH|2D)Async|cudaMemcpyAsync",
        "captured",
        a -> a.preset("* captureStatus 1"));
    for (int kind = 1; kind <= 4; kind++) {
      int chosen = kind;
      add("cudaMemcpy(2D)?(Async)?", "kind " + kind, a -> a.set("kind", chosen));
    }
    add(
        "cuMemcpyHtoD(Async)?",
        "ints",
        a -> a.set("srcHost", Pointer.to(new int[] {1, 2, 3, 4, 5, 6})));
    add("cuMemcpyDtoH(Async)?", "longs", a -> a.set("dstHost", Pointer.to(new long[4])));
    add(
        "cuMemcpyDtoH",
        "into handles",
        a -> a.set("dstHost", Pointer.to(new CUcontext(), new CUcontext(), new CUcontext())));
    for (String side : List.of("src", "dst")) {
      add(
          "cudaMemcpy3D.*",
          side + "Array",
          a ->
              a.set("p." + side + "Array", Values.handle(side, cudaArray.class))
                  .set("p." + side + "Ptr.ptr", new Pointer()));
    }
  }

  private void code() {
    add(JIT_CALLS, "newer key", a -> options(a).putInt(CU_JIT_POSITION_INDEPENDENT_CODE, 1));
    refuse(JIT_CALLS, "array key", a -> options(a).put(CU_JIT_GLOBAL_SYMBOL_NAMES));
    refuse(JIT_CALLS, "log without array", a -> options(a).put(CU_JIT_INFO_LOG_BUFFER));
    refuse(
        JIT_CALLS, "log too short", a -> options(a).putInt(CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 33));
    byte[] unended = Values.bytes("image", 32);
    add("cuModuleLoadData", "no NUL", a -> a.set("image", unended));
    add("cuModuleLoadData(Ex|JIT)", "no NUL", a -> a.set("image", Pointer.to(unended)));
    add("cuModuleGetFunction", "non-ASCII name", a -> a.set("name", "größe😀"));
    add(
        "cuModuleLoadDataEx",
        "log",
        a -> {
          Pointer size = new Pointer().withByteOffset(16);
          a.set("numOptions", 2).set("options", new int[] {3, 4});
          a.set("optionValues", Pointer.to(a.buffer("log"), size));
        });
    add(
        "cuModuleLoadDataEx",
        "no options",
        a -> a.set("numOptions", 0).set("options", null).set("optionValues", null));
  }

  private void launches() {
    String launches = "cuLaunchKernel|cuGraph(AddKernelNode|(Exec)?KernelNodeSetParams)";
    String within = call.has("nodeParams") ? "nodeParams." : "";
    add(
        launches,
        "extra",
        a -> a.set(within + "kernelParams", null).set(within + "extra", extra()));
    add(
        launches,
        "table with an offset",
        a -> {
          Pointer[] slots = {null, Values.array("a"), Values.array("b"), Values.array("c")};
          a.set(within + "kernelParams", Pointer.to(slots).withByteOffset(Long.BYTES));
        });
  }

  private void lists() {
    add("cu(da)?GLGetDevices", "more devices than room", a -> a.preset("* pCudaDeviceCount 5"));
    add("cudaChooseDevice", "long member", a -> a.set("prop.maxGridSize", new int[400]));
    add("cuPointerGetAttributes", "count above length", a -> a.set("numAttributes", 4));
    add("cuGraph(Add|Remove)Dependencies", "count below length", a -> a.set(name(3), 2L));
    refuse("cuGraphAdd.*Node", "count below length", a -> a.set("numDependencies", 2L));
    add(ENUMERATIONS, "fresh array", a -> a.set(name(1), new CUgraphNode[Values.LIST_LENGTH]));
    add(
        ENUMERATIONS,
        "count of 0",
        a -> a.set(call.parameters().get(call.parameters().size() - 1).name() + "[0]", 0L));
    add("cuGraphGetEdges", "count only", a -> a.set("from", null).set("to", null));
  }

  private void sizesBeyondJavaMemory() {
    refuse("cu(da)?DeviceGetPCIBusId|cudaSetValidDevices", "negative", a -> a.set("len", -1));
    refuse("cuModuleLoadDataEx", "negative", a -> a.set("numOptions", -1));
    refuse("cuPointerGetAttributes", "negative", a -> a.set("numAttributes", -1));
    refuse(".*MemRangeGetAttributes", "negative", a -> a.set("numAttributes", -1L));
    refuse("cuDeviceGetName", "too long", a -> a.set("name", new byte[15]));
    refuse("cuModuleLoadDataEx", "too long", a -> a.set("numOptions", 4));
    refuse("cuLinkAddData", "too long", a -> a.set("size", 1017L));
    refuse("cuMemcpy(Hto.|.toH)(Async)?", "too long", a -> a.set("ByteCount", 1017L));
    refuse("cudaMemcpy(Async)?", "too long", a -> a.set("count", 1017L));
    refuse(".*Graphics(Map|Unmap)Resources", "too long", a -> a.set("count", 4));
    refuse("cuMemSetAccess", "too long", a -> a.set("count", 4L));
    refuse("cuLaunchCooperativeKernelMultiDevice", "too long", a -> a.set("numDevices", 4));
    refuse(".*MemRangeGetAttributes", "too long", a -> a.set("numAttributes", 4L));
    refuse("cuGraph(Add|Remove)Dependencies", "too long", a -> a.set("numDependencies", 4L));
    refuse("cudaSetValidDevices", "too long", a -> a.set("len", 4));
    refuse("cu(da)?GLGetDevices", "too long", a -> shorten(a, "pCudaDevices"));
    refuse(
        "cuPointerGetAttribute|cu(da)?MemRangeGetAttribute",
        "too long",
        a -> a.set("data", Pointer.to(new int[1])));
    refuse("cuParamSetv", "too long", a -> a.set("numbytes", 1017));
    refuse("cuDeviceGetProperties", "short member", a -> a.set("prop.maxGridSize", new int[2]));
    refuse(
        "cuTexObject(Create|GetTextureDesc)",
        "short member",
        a -> a.set("pTexDesc.borderColor", new float[3]));
    refuse("cuDeviceGetUuid", "short member", a -> a.set("uuid.bytes", new byte[15]));
    refuse("cuTexRef.etBorderColor", "five floats", a -> a.set("pBorderColor", new float[5]));
  }

  private String name(int position) {
    return call.parameters().get(position).name();
  }

  private static void renew(Arguments arguments, String path) {
    arguments.set(path, Reflection.create(arguments.get(path).getClass()));
  }

  private static void shorten(Arguments arguments, String path) {
    Object array = arguments.get(path);
    arguments.set(path, array instanceof Object[] objects ? Arrays.copyOf(objects, 1) : new int[1]);
  }

  private static JITOptions options(Arguments arguments) {
    return (JITOptions) arguments.get("optionValues");
  }

  private static Pointer extra() {
    Pointer size = Pointer.to(new long[] {20});
    return Pointer.to(
        CU_LAUNCH_PARAM_BUFFER_POINTER,
        Values.array("extra"),
        CU_LAUNCH_PARAM_BUFFER_SIZE,
        size,
        CU_LAUNCH_PARAM_END);
  }
}
