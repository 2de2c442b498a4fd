package jcudars.copy;

import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuMemsetD8;
import static jcudars.harness.Statuses.assertRefused;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.driver.CUdeviceptr;
import jcudars.harness.Device;
import org.junit.jupiter.api.BeforeEach;

/** An array of Pointers is copied as a table of addresses, as batched library calls need it. */
class PointerTablesTest {
  private CUdeviceptr table;
  private CUdeviceptr values;

  @BeforeEach
  void allocate() {
    Device.newContext();
    table = Device.allocate(2 * Sizeof.POINTER);
    values = Device.upload(10, 20, 30);
  }

  @Copying
  void aSourceGivesEachAddressWithItsOffset() {
    for (Route route : Route.LINEAR) {
      ok(cuMemsetD8(table, (byte) 0, 2 * Sizeof.POINTER));
      ok(route.upload(table, Pointer.to(values, values.withByteOffset(8)), 2 * Sizeof.POINTER));
      long[] addresses = new long[2];
      ok(cuMemcpyDtoH(Pointer.to(addresses), table, 2 * Sizeof.POINTER));
      assertNotEquals(0, addresses[0]);
      assertEquals(addresses[0] + 8, addresses[1]);
    }
  }

  @Copying
  void aDestinationsElementsReceiveTheAddresses() {
    ok(cuMemcpyHtoD(table, Pointer.to(values.withByteOffset(4), values), 2 * Sizeof.POINTER));
    for (Route route : Route.LINEAR) {
      CUdeviceptr[] received = {new CUdeviceptr(), new CUdeviceptr()};
      ok(route.download(Pointer.to(received), table, 2 * Sizeof.POINTER));
      assertArrayEquals(new int[] {20, 30}, Device.downloadInts(received[0], 2));
      assertEquals(values, received[1]);
    }
  }

  @Copying
  void aShortTableIsRefused() {
    for (Route route : Route.LINEAR) {
      assertRefused(() -> route.upload(table, Pointer.to(values), 16), "needs 16", "has 8");
      assertRefused(() -> route.download(Pointer.to(values), table, 16), "needs 16", "has 8");
    }
  }
}
