package jcudars.maths;

import static jcuda.jcudnn.JCudnn.cudnnCreateTensorDescriptor;
import static jcuda.jcudnn.JCudnn.cudnnSetTensor4dDescriptor;
import static jcuda.jcudnn.cudnnDataType.CUDNN_DATA_FLOAT;
import static jcuda.jcudnn.cudnnTensorFormat.CUDNN_TENSOR_NCHW;
import static jcudars.harness.Statuses.assertContains;
import static jcudars.harness.Statuses.ok;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import jcuda.jcudnn.cudnnTensorDescriptor;
import jcudars.harness.Backend;
import jcudars.harness.Child;
import org.junit.jupiter.api.Test;

/** Mistakes for which NVIDIA's libraries would end the JVM, or give only a code. */
class LibraryMistakesTest {
  @Test
  void debugModePrintsCudnnsReason() {
    Child child = Child.method(getClass(), "describeAnEmptyTensor").on(Backend.GPU);
    assertEquals("", child.run().assertPassed().output().strip());
    String output = child.environment("JCUDA_DEBUG", "1").run().assertPassed().output();
    assertContains(output, "cudnnSetTensor4dDescriptor failed", "c <= 0");
  }

  void describeAnEmptyTensor() {
    cudnnTensorDescriptor tensor = new cudnnTensorDescriptor();
    ok(cudnnCreateTensorDescriptor(tensor));
    assertNotEquals(
        0, cudnnSetTensor4dDescriptor(tensor, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, -1, 2, 2));
  }
}
