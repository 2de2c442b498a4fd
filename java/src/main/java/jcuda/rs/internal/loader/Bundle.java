package jcuda.rs.internal.loader;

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
import java.util.zip.ZipException;
import jcuda.LibUtils;

/** Files in a jar that must be unpacked into one folder. */
final class Bundle {
  /** Not under META-INF, which the merge rules of many fat jars drop. */
  static final String FOLDER = "jcuda/rs/natives/";

  /** It has a line with the key, then a line "name size CRC-32" for each file. */
  private static final String INDEX = "index";

  private static final int KEY_DIGITS = 32;

  /** The folder's name: a hash of the content, so that no two builds share a file. */
  final String key;

  /** What the JVM loads, in order. */
  final List<PackedFile> libraries;

  /** What the libraries open by themselves, from their own folder. */
  final List<PackedFile> companions;

  Bundle(String key, List<PackedFile> libraries, List<PackedFile> companions) {
    this.key = key;
    this.libraries = libraries;
    this.companions = companions;
  }

  static boolean hasThisPlatform() {
    return Resources.find(platformFolder() + INDEX) != null;
  }

  /**
   * Returns one of our libraries with those of the named files that are packed too, or null if it
   * was not packed for this platform.
   */
  static Bundle packed(String name, List<String> companionNames) throws IOException {
    URL index = Resources.find(platformFolder() + INDEX);
    if (index == null) {
      return null;
    }
    String fileName = LibUtils.createLibraryFileName(name);
    List<PackedFile> libraries = new ArrayList<>();
    List<PackedFile> companions = new ArrayList<>();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(index.openStream(), StandardCharsets.UTF_8))) {
      String key = lines.readLine();
      if (key == null || key.length() != KEY_DIGITS) {
        throw new PackedFile.DamagedException(index);
      }
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] fields = line.split(" ");
        boolean isLibrary = fields[0].equals(fileName);
        if (isLibrary || companionNames.contains(fields[0])) {
          URL source = Resources.required(platformFolder() + fields[0]);
          long size = Long.parseLong(fields[1]);
          PackedFile file = new PackedFile(fields[0], source, size, Long.parseLong(fields[2]));
          (isLibrary ? libraries : companions).add(file);
        }
      }
      return libraries.isEmpty() ? null : new Bundle(key, libraries, companions);
    } catch (NumberFormatException | ArrayIndexOutOfBoundsException | ZipException garbled) {
      throw new PackedFile.DamagedException(index);
    }
  }

  /** Returns a library from a published natives jar, or null if no jar has it. */
  static Bundle ofNativesJar(String name, String[] dependencies) throws IOException {
    String fileName = LibUtils.createLibraryFileName(name);
    URL source = Resources.find("lib/" + fileName);
    if (source == null) {
      return null;
    }
    MessageDigest digest = sha256();
    List<PackedFile> libraries = new ArrayList<>();
    String dependencyFolder = "lib/" + Loader.platform().replace('-', '/') + "/";
    for (String dependency : dependencies) {
      String file = LibUtils.createLibraryFileName(dependency);
      libraries.add(PackedFile.measure(file, Resources.required(dependencyFolder + file), digest));
    }
    libraries.add(PackedFile.measure(fileName, source, digest));
    String hash = String.format("%064x", new BigInteger(1, digest.digest()));
    return new Bundle(hash.substring(0, KEY_DIGITS), libraries, new ArrayList<>());
  }

  private static String platformFolder() {
    return FOLDER + Loader.platform() + "/";
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("Every JVM has SHA-256", impossible);
    }
  }
}
