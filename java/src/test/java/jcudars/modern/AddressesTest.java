package jcudars.modern;

import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import jcuda.rs.Addresses;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;
import jcudars.harness.Device;

class AddressesTest {
  @ChildTest(classes = Classes.OWN, allJdks = false)
  void theHostReachesTheRestOfPinnedMemoryAndNoneOfTheDevices() {
    Device.newContext();
    Pointer pinned = new Pointer();
    ok(JCudaDriver.cuMemAllocHost(pinned, 8192));
    assertEquals(8000, Addresses.hostBytes(Addresses.of(pinned) + 192));
    assertEquals(0, Addresses.hostBytes(Addresses.of(Device.allocate(8192))));
  }
}
