package jcudars.driver;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUevent_flags.CU_EVENT_INTERPROCESS;
import static jcuda.driver.CUipcMem_flags.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuIpcCloseMemHandle;
import static jcuda.driver.JCudaDriver.cuIpcGetEventHandle;
import static jcuda.driver.JCudaDriver.cuIpcGetMemHandle;
import static jcuda.driver.JCudaDriver.cuIpcOpenEventHandle;
import static jcuda.driver.JCudaDriver.cuIpcOpenMemHandle;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcudars.driver.Gpu.filled;
import static jcudars.driver.Gpu.open;
import static jcudars.driver.Gpu.ramp;
import static jcudars.harness.Backend.GPU;
import static jcudars.harness.Device.downloadInts;
import static jcudars.harness.Device.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUipcEventHandle;
import jcuda.driver.CUipcMemHandle;
import jcudars.harness.Child;
import jcudars.harness.ChildTest;

class IpcTest {
  @ChildTest(on = GPU, timeoutSeconds = 60)
  void secondProcessSharesMemoryAndAnEvent() {
    open();
    CUdeviceptr memory = upload(ramp(4));
    CUevent event =
        filled(
            new CUevent(), e -> cuEventCreate(e, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    cuEventRecord(event, null);
    String memoryText = Ipc.toText(filled(new CUipcMemHandle(), h -> cuIpcGetMemHandle(h, memory)));
    String eventText =
        Ipc.toText(filled(new CUipcEventHandle(), h -> cuIpcGetEventHandle(h, event)));
    Child.method(IpcTest.class, "readAndOverwrite", memoryText, eventText)
        .on(GPU)
        .run()
        .assertPassed();
    assertArrayEquals(ramp(50, 4), downloadInts(memory, 4));
  }

  void readAndOverwrite(String memoryText, String eventText) {
    open();
    CUipcMemHandle handle = Ipc.fromText(new CUipcMemHandle(), memoryText);
    CUdeviceptr memory =
        filled(
            new CUdeviceptr(),
            d -> cuIpcOpenMemHandle(d, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    cuEventSynchronize(
        filled(
            new CUevent(),
            e -> cuIpcOpenEventHandle(e, Ipc.fromText(new CUipcEventHandle(), eventText))));
    assertArrayEquals(ramp(4), downloadInts(memory, 4));
    cuMemcpyHtoD(memory, Pointer.to(ramp(50, 4)), 16);
    cuCtxSynchronize();
    cuIpcCloseMemHandle(memory);
  }
}
