package jcuda.rs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import jcuda.rs.internal.Settings;
import jcuda.rs.loader.Cache;

/**
 * One entry of the disk cache. docs/java-api.md has the format.
 *
 * <p>An entry holds its whole key, so two keys with the same file name are never confused. It is
 * written under another name and then renamed, so no JVM sees a part of one. Any fault is a miss.
 */
final class KernelCache {
  private static final int FORMAT = 1;
  private static final String SETTING = "jcuda.kernel.cache";
  private static final long USUAL_MEBIBYTES = 256;
  private static final int LARGEST_ENTRY = 64 << 20;

  /** These decide which NVRTC is found. */
  private static final String[] VARIABLES = {
    "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "LD_LIBRARY_PATH"
  };

  private final byte[] key;
  private final File file;
  private final long limit;

  private KernelCache(byte[] key, Path folder, long limit) {
    this.key = key;
    this.limit = limit;
    String name =
        Long.toHexString(checksum(key, key.length) << 32 | Arrays.hashCode(key) & 0xffffffffL);
    file = new File(folder.toFile(), name.concat(".kernel"));
  }

  /** Null if this compilation cannot be cached. */
  static KernelCache entryFor(Source source, List<String> names, int capability) {
    long limit = limit();
    if (limit == 0 || !source.isCacheable()) {
      return null;
    }
    List<String> setting =
        new ArrayList<>(Arrays.asList(source.name, source.text, String.valueOf(source.stamp)));
    setting.add(Settings.get("jcuda.nvrtc.library"));
    setting.add(System.getProperty("os.arch"));
    for (String variable : VARIABLES) {
      setting.add(String.valueOf(System.getenv(variable)));
    }
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(key)) {
      out.writeInt(FORMAT);
      out.writeInt(capability);
      for (Collection<String> part :
          Arrays.asList(
              setting, names, source.options, source.headers.keySet(), source.headers.values())) {
        writeTexts(out, part);
      }
      return new KernelCache(key.toByteArray(), Cache.folder("kernels"), limit);
    } catch (IOException nowhereToKeepIt) {
      return null;
    }
  }

  private static long limit() {
    String setting = Settings.get(SETTING).trim();
    try {
      return (setting.isEmpty()
              ? USUAL_MEBIBYTES
              : Integer.toUnsignedLong(Integer.parseUnsignedInt(setting)))
          << 20;
    } catch (NumberFormatException wrong) {
      throw new IllegalArgumentException(
          SETTING + " is a size in MiB, or 0 for no cache, not " + setting);
    }
  }

  /** Null for a miss. */
  Compiled read() {
    long size = file.length();
    if (!file.isFile() || size < key.length + Integer.BYTES || size > LARGEST_ENTRY) {
      return null;
    }
    byte[] all = new byte[(int) size];
    try (DataInputStream in = new DataInputStream(new FileInputStream(file))) {
      in.readFully(all);
      int end = all.length - Integer.BYTES;
      boolean isOurs = Arrays.equals(key, Arrays.copyOf(all, key.length));
      if (!isOurs || ByteBuffer.wrap(all).getInt(end) != (int) checksum(all, end)) {
        return null;
      }
      return parse(
          new DataInputStream(new ByteArrayInputStream(all, key.length, end - key.length)));
    } catch (IOException damaged) {
      return null;
    }
  }

  private Compiled parse(DataInputStream in) throws IOException {
    List<File> tools = new ArrayList<>();
    for (String tool : readTexts(in)) {
      tools.add(new File(tool));
    }
    if (!readTexts(in).equals(statesOf(tools))) {
      return null;
    }
    Compiled compiled =
        new Compiled(readBytes(in), readTexts(in), readTexts(in), new String(readBytes(in), UTF_8));
    // The entries that were used last are kept longest.
    file.setLastModified(System.currentTimeMillis());
    return compiled;
  }

  /** The entry is valid while the compiler and the folders of its headers stay as they are. */
  void write(Compiled compiled, List<File> tools) {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    File partial = new File(file + "." + UUID.randomUUID());
    try (DataOutputStream out = new DataOutputStream(entry)) {
      out.write(key);
      writeTexts(out, tools.stream().map(File::getPath).collect(Collectors.toList()));
      writeTexts(out, statesOf(tools));
      writeBytes(out, compiled.code);
      writeTexts(out, compiled.symbols);
      writeTexts(out, compiled.signatures);
      writeBytes(out, compiled.log.getBytes(UTF_8));
      out.writeInt((int) checksum(entry.toByteArray(), entry.size()));
      if (entry.size() <= Math.min(limit, LARGEST_ENTRY) && tools.stream().allMatch(File::exists)) {
        try (OutputStream disk = new FileOutputStream(partial)) {
          entry.writeTo(disk);
        }
        Files.move(partial.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        evict();
      }
    } catch (IOException notKept) {
      partial.delete();
    }
  }

  /** Files that a dead process has left half written count, and age, like the rest. */
  private void evict() {
    File[] files = file.getParentFile().listFiles();
    Map<File, Long> times = new HashMap<>();
    for (File each : files == null ? new File[0] : files) {
      times.put(each, each.equals(file) ? Long.MAX_VALUE : each.lastModified());
    }
    List<File> newestFirst = new ArrayList<>(times.keySet());
    newestFirst.sort(Collections.reverseOrder(Comparator.comparing(times::get)));
    long total = 0;
    for (File each : newestFirst) {
      total += each.length();
      if (total > limit) {
        each.delete();
      }
    }
  }

  private static List<String> statesOf(List<File> tools) {
    List<String> states = new ArrayList<>();
    for (File tool : tools) {
      states.add(tool.length() + " " + tool.lastModified());
    }
    return states;
  }

  private static long checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }

  private static void writeTexts(DataOutputStream out, Collection<String> texts)
      throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      writeBytes(out, text.getBytes(UTF_8));
    }
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static List<String> readTexts(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      texts.add(new String(readBytes(in), UTF_8));
    }
    return texts;
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > in.available()) {
      throw new EOFException();
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
