package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The texts that this package gives to NVRTC. */
final class Resource {
  private Resource() {}

  static String read(String name) {
    try {
      byte[] bytes = Place.of(Resource.class, name).read();
      if (bytes == null) {
        throw new IOException(
            "The jar of jcuda-rs lacks " + name + "; keep it when you repack the jar");
      }
      return SourceText.cleaned(new String(bytes, UTF_8));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
