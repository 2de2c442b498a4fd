package example;

import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;
import jcuda.rs.Gpu;
import jcuda.rs.Type;
import jcuda.rs.maths.Ops;
import jcuda.rs.maths.Tensor;

/** Damps the high frequencies of a noisy chessboard. Its argument is the PNG to write. */
public final class FourierFilter {
  private FourierFilter() {}

  public static void main(String[] args) throws IOException {
    try (Gpu gpu = Gpu.open();
        Ops o = Ops.on(gpu)) {
      Tensor x = o.range(Type.F32, 512);
      Tensor noise = o.random(1).normal(Type.F32, 512, 512);
      Tensor noisy = o.map("(a // 64 + b // 64) % 2 + c", x, x.newAxis(1), noise);
      String damped = "a * exp(-(b ** 2 + min(c, 512 - c) ** 2) / 600)";
      Tensor clean = o.irfft2(o.map(damped, o.rfft2(noisy), x.slice(0, 0, 257), x.newAxis(1)));
      BufferedImage image = new BufferedImage(512, 512, BufferedImage.TYPE_BYTE_GRAY);
      image.getRaster().setPixels(0, 0, 512, 512, o.map("clip(a, 0, 1) * 255", clean).toInts());
      ImageIO.write(image, "png", new File(args[0]));
    }
  }
}
