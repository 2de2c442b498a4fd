package jcudars.driver;

import static jcudars.harness.Statuses.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import jcuda.Pointer;
import org.junit.jupiter.api.Test;

class ByteOrderTest {
  @Test
  void aBufferOfNumbersInJavasOrderIsRefusedAndBytesAreNot() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(8);
    for (Buffer view :
        List.of(
            bytes.asCharBuffer(),
            bytes.asShortBuffer(),
            bytes.asIntBuffer(),
            bytes.asFloatBuffer(),
            bytes.asLongBuffer(),
            bytes.asDoubleBuffer())) {
      assertRefused(() -> Pointer.to(view), "BIG_ENDIAN", "nativeOrder");
      assertRefused(() -> Pointer.toBuffer(view), "BIG_ENDIAN", "nativeOrder");
    }
    assertEquals(8, Pointer.to(bytes).getByteBuffer().capacity());
    assertNotNull(Pointer.to(bytes.order(ByteOrder.nativeOrder()).asFloatBuffer()));
  }
}
