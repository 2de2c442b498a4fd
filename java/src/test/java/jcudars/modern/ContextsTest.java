package jcudars.modern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM;
import static jcuda.driver.CUgreenCtxCreate_flags.CU_GREEN_CTX_DEFAULT_STREAM;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;
import static jcuda.driver.JCudaDriver.cuCtxFromGreenCtx;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDevResourceGenerateDesc;
import static jcuda.driver.JCudaDriver.cuDevSmResourceSplitByCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetDevResource;
import static jcuda.driver.JCudaDriver.cuGreenCtxCreate;
import static jcuda.driver.JCudaDriver.cuGreenCtxDestroy;
import static jcuda.driver.JCudaDriver.cuGreenCtxStreamCreate;
import static jcuda.driver.JCudaDriver.cuKernelGetName;
import static jcuda.driver.JCudaDriver.cuKernelGetParamInfo;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuLibraryEnumerateKernels;
import static jcuda.driver.JCudaDriver.cuLibraryGetGlobal;
import static jcuda.driver.JCudaDriver.cuLibraryGetKernel;
import static jcuda.driver.JCudaDriver.cuLibraryLoadData;
import static jcuda.driver.JCudaDriver.cuLibraryUnload;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamGetGreenCtx;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaDeviceGetDefaultMemPool;
import static jcuda.runtime.JCuda.cudaFreeAsync;
import static jcuda.runtime.JCuda.cudaFuncGetAttributes;
import static jcuda.runtime.JCuda.cudaGraphDestroy;
import static jcuda.runtime.JCuda.cudaGraphExecDestroy;
import static jcuda.runtime.JCuda.cudaGraphExecUpdate;
import static jcuda.runtime.JCuda.cudaGraphGetEdges;
import static jcuda.runtime.JCuda.cudaGraphInstantiate;
import static jcuda.runtime.JCuda.cudaGraphLaunch;
import static jcuda.runtime.JCuda.cudaLaunchKernel;
import static jcuda.runtime.JCuda.cudaLaunchKernelExC;
import static jcuda.runtime.JCuda.cudaLibraryGetKernel;
import static jcuda.runtime.JCuda.cudaLibraryLoadData;
import static jcuda.runtime.JCuda.cudaLibraryUnload;
import static jcuda.runtime.JCuda.cudaMallocFromPoolAsync;
import static jcuda.runtime.JCuda.cudaMemsetAsync;
import static jcuda.runtime.JCuda.cudaStreamBeginCapture;
import static jcuda.runtime.JCuda.cudaStreamEndCapture;
import static jcuda.runtime.JCuda.cudaStreamGetCaptureInfo;
import static jcuda.runtime.cudaStreamCaptureMode.cudaStreamCaptureModeRelaxed;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevResource;
import jcuda.driver.CUdevResourceDesc;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgreenCtx;
import jcuda.driver.CUkernel;
import jcuda.driver.CUlibrary;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaFuncAttributes;
import jcuda.runtime.cudaGraphEdgeData;
import jcuda.runtime.cudaGraphExecUpdateResultInfo;
import jcuda.runtime.cudaGraphExec_t;
import jcuda.runtime.cudaGraphNode_t;
import jcuda.runtime.cudaGraph_t;
import jcuda.runtime.cudaKernel_t;
import jcuda.runtime.cudaLaunchConfig_t;
import jcuda.runtime.cudaLibrary_t;
import jcuda.runtime.cudaMemPool;
import jcuda.runtime.cudaStream_t;
import jcuda.runtime.dim3;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;

class ContextsTest extends Modern {
  private static CUkernel kernelOf(CUlibrary library) {
    cuLibraryLoadData(library, ptx("__device__ int counter = 5;\n" + ADD), null);
    CUkernel kernel = new CUkernel();
    cuLibraryGetKernel(kernel, library, "add");
    return kernel;
  }

  @OnGpu
  void aLibrarysKernelRunsInTwoContexts() {
    CUlibrary library = new CUlibrary();
    CUkernel kernel = kernelOf(library);
    for (int amount = 1; amount <= 2; amount++) {
      Device.newContext();
      CUdeviceptr counter = new CUdeviceptr();
      cuLibraryGetGlobal(counter, null, library, "counter");
      launch(new CUfunction(kernel), null, adding(counter, amount));
      assertEquals(5 + amount, read(counter));
    }
    CUkernel[] all = {null};
    cuLibraryEnumerateKernels(all, 1, library);
    String[] name = {null};
    cuKernelGetName(name, all[0]);
    long[] offset = {0};
    long[] size = {0};
    cuKernelGetParamInfo(kernel, 1, offset, size);
    assertEquals(List.of("add", 8L, 4L), List.of(name[0], offset[0], size[0]));
    assertThrowsSaying(
        CudaException.class,
        () -> cuLibraryGetKernel(kernel, library, "sub"),
        "CUDA_ERROR_NOT_FOUND",
        "'sub'");
    cuLibraryUnload(library);
  }

  @OnGpu
  void aGreenContextKeepsToItsMultiprocessors() {
    CUdevResource whole = new CUdevResource();
    cuDeviceGetDevResource(Device.first(), whole, CU_DEV_RESOURCE_TYPE_SM);
    CUdevResource[] parts = {null};
    CUdevResource rest = new CUdevResource();
    cuDevSmResourceSplitByCount(parts, new int[] {1}, whole, rest, 0, 8);
    int count = parts[0].sm.smCount;
    assertEquals(whole.sm.smCount, count + rest.sm.smCount);
    CUdevResourceDesc description = new CUdevResourceDesc();
    cuDevResourceGenerateDesc(description, parts, 1);
    CUgreenCtx green = new CUgreenCtx();
    cuGreenCtxCreate(green, description, Device.first(), CU_GREEN_CTX_DEFAULT_STREAM);
    CUcontext narrow = new CUcontext();
    cuCtxFromGreenCtx(narrow, green);
    cuCtxSetCurrent(narrow);
    CUstream own = new CUstream();
    cuGreenCtxStreamCreate(own, green, CU_STREAM_NON_BLOCKING, 0);

    String source =
        """
        extern "C" __global__ void mark(int *used) {
          unsigned id;
          asm("mov.u32 %0, %smid;" : "=r"(id));
          used[id] = 1;
        }
        """;
    CUfunction mark = function(source, "mark");
    CUdeviceptr used = Device.upload(new int[1024]);
    cuCtxSynchronize();
    cuLaunchKernel(mark, 10_000, 1, 1, 1024, 1, 1, 0, own, Pointer.to(Pointer.to(used)), null);
    cuStreamSynchronize(own);
    assertEquals(count, IntStream.of(Device.downloadInts(used, 1024)).sum());
    CUgreenCtx found = new CUgreenCtx();
    cuStreamGetGreenCtx(own, found);
    assertEquals(green, found);
    cuStreamDestroy(own);
    cuCtxSetCurrent(context);
    cuGreenCtxDestroy(green);
  }

  @ChildTest(
      on = Backend.GPU,
      classes = Classes.OWN,
      runtimes = {12, 13},
      timeoutSeconds = 120)
  void theRuntimeLaunchesCapturesAndUpdates() {
    cudaLibrary_t library = new cudaLibrary_t();
    cudaLibraryLoadData(library, ptx(ADD).getBytes(UTF_8), null);
    cudaKernel_t add = new cudaKernel_t();
    cudaLibraryGetKernel(add, library, "add");
    cudaFuncAttributes attributes = new cudaFuncAttributes();
    cudaFuncGetAttributes(attributes, add);
    assertEquals(1024, attributes.maxThreadsPerBlock);

    cudaStream_t queue = new cudaStream_t(stream);
    cudaMemPool pool = new cudaMemPool();
    cudaDeviceGetDefaultMemPool(pool, 0);
    CUdeviceptr value = new CUdeviceptr();
    cudaMallocFromPoolAsync(value, 4, pool, queue);
    cudaMemsetAsync(value, 0, 4, queue);
    cudaLaunchConfig_t config = new cudaLaunchConfig_t();
    config.gridDim = config.blockDim = new dim3(1, 1, 1);
    config.stream = queue;
    cudaLaunchKernelExC(config, add, adding(value, 1));

    cudaGraphExec_t executable = new cudaGraphExec_t();
    for (int amount : new int[] {10, 100}) {
      cudaGraph_t graph = new cudaGraph_t();
      cudaStreamBeginCapture(queue, cudaStreamCaptureModeRelaxed);
      cudaLaunchKernel(add, config.gridDim, config.blockDim, adding(value, amount), 0, queue);
      cudaLaunchKernel(add, config.gridDim, config.blockDim, adding(value, amount), 0, queue);
      cudaGraphNode_t[][] last = {null};
      cudaStreamGetCaptureInfo(queue, new int[1], null, null, last, null, null);
      cudaStreamEndCapture(queue, graph);
      cudaGraphNode_t[] ends = {null};
      cudaGraphGetEdges(
          graph, new cudaGraphNode_t[1], ends, new cudaGraphEdgeData[1], new long[] {1});
      assertArrayEquals(last[0], ends);
      if (amount == 10) {
        cudaGraphInstantiate(executable, graph, 0);
      } else {
        cudaGraphExecUpdate(executable, graph, new cudaGraphExecUpdateResultInfo());
      }
      cudaGraphLaunch(executable, queue);
      cudaGraphDestroy(graph);
    }
    assertEquals(221, read(value));
    cudaFreeAsync(value, queue);
    cudaGraphExecDestroy(executable);
    cudaLibraryUnload(library);
  }
}
