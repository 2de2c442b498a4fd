package jcudars.tensors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcudars.harness.Statuses.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;

import example.FourierFilter;
import example.VectorSearch;
import java.awt.image.Raster;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import jcuda.rs.Gpu;
import jcuda.rs.Type;
import jcuda.rs.maths.Ops;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/** The two examples of tensors. */
class TensorExamplesTest {
  @ChildTest(on = Backend.GPU, jvmOptions = "-Djcuda.cache.dir=cache", timeoutSeconds = 120)
  void theyFindNeighboursAndRemoveNoise() throws IOException {
    try (Gpu gpu = Gpu.open();
        Ops o = Ops.on(gpu)) {
      o.writeNpy(Path.of("points.npy"), o.range(Type.I32, 200).reshape(100, 2));
    }
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    VectorSearch.main(new String[] {"points.npy"});
    assertContains(
        printed.toString(UTF_8), "[0, 1, 2, 3, 4]", "[1, 0, 2, 3, 4]", "[2, 1, 3, 0, 4]");

    FourierFilter.main(new String[] {"board.png"});
    Raster board = ImageIO.read(new File("board.png")).getRaster();
    for (int square = 0; square < 64; square++) {
      int brightness = board.getSample(square % 8 * 64 + 32, square / 8 * 64 + 32, 0);
      assertEquals((square + square / 8) % 2 * 255, brightness, 70);
    }
  }
}
