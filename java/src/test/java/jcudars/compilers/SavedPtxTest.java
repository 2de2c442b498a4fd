package jcudars.compilers;

import static jcuda.driver.CUjitInputType.CU_JIT_INPUT_PTX;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuLinkAddData;
import static jcuda.driver.JCudaDriver.cuLinkAddFile;
import static jcuda.driver.JCudaDriver.cuLinkComplete;
import static jcuda.driver.JCudaDriver.cuLinkCreate;
import static jcuda.driver.JCudaDriver.cuLinkDestroy;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUlinkState;
import jcuda.driver.CUmodule;
import jcuda.driver.JITOptions;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Kernels;
import org.junit.jupiter.api.BeforeEach;

/** PTX loads into a real driver as people save it, by every route, and its kernel then runs. */
class SavedPtxTest {
  @BeforeEach
  void createContext() {
    Device.newContext();
  }

  @ChildTest(on = Backend.GPU)
  void loadsFromAnArray() {
    assertEveryFormRuns((module, ptx) -> ok(cuModuleLoadData(module, ptx)));
  }

  /** JCuda's own Java code turns the string into bytes, in the default charset. */
  @ChildTest(on = Backend.GPU, jvmOptions = "-Dfile.encoding=UTF-8")
  void loadsFromAString() {
    for (SavedText form : SavedText.values()) {
      assertRuns(module -> ok(cuModuleLoadData(module, form.of(SavedText.PTX))));
    }
  }

  @ChildTest(on = Backend.GPU, environment = "LC_ALL=C")
  void loadsWithRawOptions() {
    assertEveryFormRuns(
        (module, ptx) -> ok(cuModuleLoadDataEx(module, Pointer.to(ptx), 0, null, null)));
  }

  @ChildTest(on = Backend.GPU)
  void loadsFromADirectBufferWithJitOptions() {
    assertEveryFormRuns(
        (module, ptx) -> {
          Pointer direct = Pointer.to(ByteBuffer.allocateDirect(ptx.length).put(ptx));
          ok(cuModuleLoadDataJIT(module, direct, new JITOptions()));
        });
  }

  @ChildTest(on = Backend.GPU)
  void links() {
    assertEveryFormRuns(
        (module, ptx) ->
            link(
                module,
                state ->
                    ok(
                        cuLinkAddData(
                            state,
                            CU_JIT_INPUT_PTX,
                            Pointer.to(ptx),
                            ptx.length,
                            "größe.ptx",
                            null))));
  }

  @ChildTest(on = Backend.GPU, environment = "LC_ALL=C.UTF-8")
  void aFileMayHaveAnyCharacterInItsName() throws IOException {
    String file =
        Files.write(Path.of("Größe 大小 🚀.ptx"), SavedText.CRLF.bytesOf(SavedText.PTX)).toString();
    assertRuns(module -> ok(cuModuleLoad(module, file)));
    assertRuns(
        module -> link(module, state -> ok(cuLinkAddFile(state, CU_JIT_INPUT_PTX, file, null))));
  }

  private static void link(CUmodule module, Consumer<CUlinkState> addInput) {
    CUlinkState state = new CUlinkState();
    ok(cuLinkCreate(null, state));
    addInput.accept(state);
    Pointer cubin = new Pointer();
    ok(cuLinkComplete(state, cubin, new long[1]));
    ok(cuModuleLoadDataEx(module, cubin, 0, null, null));
    ok(cuLinkDestroy(state));
  }

  private static void assertEveryFormRuns(BiConsumer<CUmodule, byte[]> load) {
    for (SavedText form : SavedText.values()) {
      byte[] ptx = form.bytesOf(SavedText.PTX);
      assertAll(form.name(), () -> assertRuns(module -> load.accept(module, ptx)));
      assertArrayEquals(form.bytesOf(SavedText.PTX), ptx, "The caller's array changed");
    }
  }

  private static void assertRuns(Consumer<CUmodule> load) {
    CUmodule module = new CUmodule();
    load.accept(module);
    CUdeviceptr out = Device.upload(0);
    CUfunction answer = Kernels.function(module, "answer");
    ok(cuLaunchKernel(answer, 1, 1, 1, 1, 1, 1, 0, null, Pointer.to(Pointer.to(out)), null));
    assertArrayEquals(new int[] {42}, Device.downloadInts(out, 1));
  }
}
