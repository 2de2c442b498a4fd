package jcuda.rs.loader;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import jcuda.LibUtils;

/** Files in a jar that must be unpacked into one folder. */
final class Bundle {
  private static final int KEY_DIGITS = 32;

  /** The folder's name: a hash of the content, so that no two builds share a file. */
  final String key;

  /** What the JVM loads, in order. */
  final List<PackedFile> libraries;

  /** What the libraries open by themselves, from their own folder. */
  final List<PackedFile> companions;

  private Bundle(String key, List<PackedFile> libraries, List<PackedFile> companions) {
    this.key = key;
    this.libraries = libraries;
    this.companions = companions;
  }

  /**
   * Returns one of our libraries, or null if it was not packed for this platform. tools/pack_jar.py
   * writes the index: a line with the key, then a line "name size CRC-32" for each file.
   */
  static Bundle packed(String fileName, boolean withCudaRuntime) throws IOException {
    String folder = "META-INF/jcuda-rs/" + Loader.platform() + "/";
    URL index = resource(folder + "index");
    if (index == null) {
      return null;
    }
    List<PackedFile> libraries = new ArrayList<>();
    List<PackedFile> companions = new ArrayList<>();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(index.openStream(), StandardCharsets.UTF_8))) {
      String key = lines.readLine();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] fields = line.split(" ");
        String name = fields[0];
        boolean isLibrary = name.equals(fileName);
        if (isLibrary || (withCudaRuntime && name.contains("cudart"))) {
          URL source = required(folder + name);
          PackedFile file =
              new PackedFile(name, source, Long.parseLong(fields[1]), Long.parseLong(fields[2]));
          (isLibrary ? libraries : companions).add(file);
        }
      }
      return libraries.isEmpty() ? null : new Bundle(key, libraries, companions);
    }
  }

  /** Returns a library from a sibling's natives jar, or null if no jar has it. */
  static Bundle ofSibling(String name, String[] dependencies) throws IOException {
    String fileName = LibUtils.createLibraryFileName(name);
    URL source = resource("lib/" + fileName);
    if (source == null) {
      return null;
    }
    MessageDigest digest = sha256();
    List<PackedFile> libraries = new ArrayList<>();
    String dependencyFolder = "lib/" + Loader.platform().replace('-', '/') + "/";
    for (String dependency : dependencies) {
      String file = LibUtils.createLibraryFileName(dependency);
      libraries.add(PackedFile.measure(file, required(dependencyFolder + file), digest));
    }
    libraries.add(PackedFile.measure(fileName, source, digest));
    String hash = String.format("%064x", new BigInteger(1, digest.digest()));
    return new Bundle(hash.substring(0, KEY_DIGITS), libraries, new ArrayList<>());
  }

  /** Asks the class loader, since on the module path a class sees only its own jar. */
  private static URL resource(String path) {
    ClassLoader loader = Bundle.class.getClassLoader();
    return loader == null ? ClassLoader.getSystemResource(path) : loader.getResource(path);
  }

  private static URL required(String path) throws IOException {
    URL url = resource(path);
    if (url == null) {
      throw new IOException("its jar lacks " + path + "; keep that file when you repack the jar");
    }
    return url;
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("Every JVM has SHA-256", impossible);
    }
  }
}
