package jcudars.loading;

import static jcudars.harness.Backend.DOUBLE;
import static jcudars.harness.Statuses.assertThrowsSaying;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.CudaException;
import jcuda.LogLevel;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import jcuda.rs.NvidiaLibraries;
import jcudars.harness.Api;
import jcudars.harness.ChildTest;
import jcudars.harness.Device;
import jcudars.harness.Testbed;

/** The natives that serve Java's own classes, and no call of CUDA's. */
class EveryLibraryTest {
  @ChildTest(on = DOUBLE, allJdks = false)
  void eachLoadsForItsLogLevelAlone() throws ReflectiveOperationException {
    for (Api api : Api.all()) {
      api.type().getMethod("setLogLevel", LogLevel.class).invoke(null, LogLevel.LOG_ERROR);
      assertNotNull(System.getProperty(api.property("path")), api.name());
    }
  }

  @ChildTest(on = DOUBLE, allJdks = false)
  void theDriverIsOpenedByItsKey() throws IOException {
    assertEquals(Testbed.driverDouble().toRealPath(), NvidiaLibraries.open("driver").toRealPath());
  }

  @ChildTest(on = DOUBLE, allJdks = false)
  void aFileThatIsNoCodeFailsWithItsStatus() throws IOException {
    Device.newContext();
    JCudaDriver.setExceptionsEnabled(true);
    String file = Files.writeString(Path.of("wrong.ptx"), "no code").toString();
    assertThrowsSaying(
        CudaException.class,
        () -> JCudaDriver.cuModuleLoad(new CUmodule(), file),
        "CUDA_ERROR_INVALID");
  }
}
