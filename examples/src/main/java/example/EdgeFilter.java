package example;

import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;
import jcuda.rs.Gpu;
import jcuda.rs.IntArray;
import jcuda.rs.Kernel;
import jcuda.rs.Launch;
import jcuda.rs.Struct;

/**
 * Finds the edges in a picture, and writes them as a PNG.
 *
 * <p>Arguments: the file to write, and a picture to read. Without one it filters rings of its own.
 */
public final class EdgeFilter {
  private static final String SOURCE =
      String.join(
          "\n",
          "struct Image { const unsigned *pixels; int width, height; };",
          "__device__ float brightness(Image image, int x, int y) {",
          "  x = min(max(x, 0), image.width - 1);",
          "  y = min(max(y, 0), image.height - 1);",
          "  unsigned rgb = image.pixels[(size_t) y * image.width + x];",
          "  return ((rgb >> 16 & 255) + (rgb >> 8 & 255) + (rgb & 255)) / 3.0f;",
          "}",
          "__global__ void edges(Image in, unsigned *out) {",
          "  int x = blockIdx.x * blockDim.x + threadIdx.x;",
          "  int y = blockIdx.y * blockDim.y + threadIdx.y;",
          "  if (x >= in.width || y >= in.height) return;",
          "  float across = 0, down = 0;",
          "  for (int i = -1; i <= 1; i++) {",
          "    float weight = i == 0 ? 2 : 1;",
          "    across += weight * (brightness(in, x + 1, y + i) - brightness(in, x - 1, y + i));",
          "    down += weight * (brightness(in, x + i, y + 1) - brightness(in, x + i, y - 1));",
          "  }",
          "  unsigned grey = min(255, (int) hypotf(across, down));",
          "  out[(size_t) y * in.width + x] = grey * 0x010101;",
          "}");

  private EdgeFilter() {}

  public static void main(String[] args) throws IOException {
    File target = new File(args.length > 0 ? args[0] : "edges.png");
    BufferedImage picture = args.length > 1 ? ImageIO.read(new File(args[1])) : rings();
    if (picture == null) {
      throw new IOException(args[1] + " is not a picture in a format that Java reads");
    }
    int width = picture.getWidth();
    int height = picture.getHeight();
    BufferedImage result = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    try (Gpu gpu = Gpu.open();
        IntArray in = gpu.upload(picture.getRGB(0, 0, width, height, null, 0, width));
        IntArray out = gpu.allocateInts(in.length())) {
      Kernel edges = gpu.compile(SOURCE, "edges");
      edges.run(Launch.over(width, height), Struct.of(in, width, height), out);
      result.setRGB(0, 0, width, height, out.toArray(), 0, width);
    }
    ImageIO.write(result, "png", target);
    System.out.println("The edges are in " + target + ".");
  }

  private static BufferedImage rings() {
    BufferedImage rings = new BufferedImage(640, 480, BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < rings.getHeight(); y++) {
      for (int x = 0; x < rings.getWidth(); x++) {
        rings.setRGB(x, y, (int) Math.hypot(x - 320, y - 240) / 40 % 2 == 0 ? 0xffcc00 : 0x003366);
      }
    }
    return rings;
  }
}
