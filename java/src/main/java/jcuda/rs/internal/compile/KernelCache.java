package jcuda.rs.internal.compile;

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
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import jcuda.rs.internal.Settings;
import jcuda.rs.internal.loader.Cache;
import jcuda.rs.internal.loader.RedistJars;

/**
 * One entry of the disk cache. docs/kernels.md has the format.
 *
 * <p>An entry holds its whole key, so two keys with the same file name are never confused. It is
 * written under another name and then renamed, so no JVM sees a part of one. Any fault is a miss.
 */
final class KernelCache {
  private static final int FORMAT = 2;
  private static final String SETTING = "jcuda.kernel.cache";
  private static final long USUAL_MEBIBYTES = 256;
  private static final int LARGEST_ENTRY = 64 << 20;

  /** A longer key is replaced by its hash, which costs a new JVM more than reading a short one. */
  private static final int LONGEST_KEY = 1 << 20;

  /** These decide which NVRTC is found. */
  private static final String[] VARIABLES = {
    "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "LD_LIBRARY_PATH", "PATH", "PYTHONPATH"
  };

  /** What this process adds to every key: where it finds NVRTC, and our own texts. */
  private static final List<String> SURROUNDINGS = surroundings();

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

  private static List<String> surroundings() {
    List<String> all = new ArrayList<>();
    all.add(System.getProperty("os.arch"));
    all.add(String.valueOf(RedistJars.find("nvrtc")));
    for (String variable : VARIABLES) {
      all.add(String.valueOf(System.getenv(variable)));
    }
    for (String name : new String[] {"headers.txt", "std.txt", "probes.cuh"}) {
      byte[] text = Resource.read(name).getBytes(UTF_8);
      all.add(Long.toString(checksum(text, text.length)));
    }
    return all;
  }

  /** Null if this compilation cannot be cached. */
  static KernelCache entryFor(Job job) {
    long limit = limit();
    List<String> texts = job.key();
    if (limit == 0 || texts == null) {
      return null;
    }
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(key)) {
      out.writeInt(FORMAT);
      out.writeInt(job.target.capability);
      out.writeInt(job.target.driverVersion);
      out.writeBoolean(job.target.wantsLines);
      out.writeBoolean(job.isForLayouts);
      out.writeInt(texts.size());
      writeTexts(out, texts);
      writeTexts(out, SURROUNDINGS);
      writeBytes(out, Settings.get("jcuda.nvrtc.library").getBytes(UTF_8));
      byte[] whole = key.toByteArray();
      if (whole.length > LONGEST_KEY) {
        key.reset();
        out.writeInt(FORMAT);
        out.write(MessageDigest.getInstance("SHA-256").digest(whole));
      }
      return new KernelCache(key.toByteArray(), Cache.folder("kernels"), limit);
    } catch (IOException | NoSuchAlgorithmException nowhereToKeepIt) {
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
      Compiled compiled = decode(Arrays.copyOfRange(all, key.length, end));
      if (!compiled.tools.areCurrent() || !compiled.headers.areCurrent()) {
        return null;
      }
      // The entries that were used last are kept longest.
      file.setLastModified(System.currentTimeMillis());
      return compiled;
    } catch (IOException damaged) {
      return null;
    }
  }

  static Compiled decode(byte[] body) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(body));
    FileStates tools = FileStates.read(in);
    FileStates headers = FileStates.read(in);
    List<Compiled.Entry> entries = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      entries.add(new Compiled.Entry(readText(in), readText(in), readText(in)));
    }
    return new Compiled(readBytes(in), entries, readText(in), in.readInt(), tools, headers);
  }

  static byte[] encode(Compiled compiled) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(body);
    compiled.tools.write(out);
    compiled.headers.write(out);
    out.writeInt(compiled.entries.size());
    for (Compiled.Entry each : compiled.entries) {
      writeTexts(out, Arrays.asList(each.symbol, each.named, each.measured));
    }
    writeBytes(out, compiled.code);
    writeBytes(out, compiled.log.getBytes(UTF_8));
    out.writeInt(compiled.nvrtcVersion);
    return body.toByteArray();
  }

  void write(Compiled compiled) {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    File partial = new File(file + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try (DataOutputStream out = new DataOutputStream(entry)) {
      out.write(key);
      out.write(encode(compiled));
      out.writeInt((int) checksum(entry.toByteArray(), entry.size()));
      if (entry.size() <= Math.min(limit, LARGEST_ENTRY)) {
        try (OutputStream disk = new FileOutputStream(partial)) {
          entry.writeTo(disk);
        }
        Files.move(partial.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
        Eviction.after(file, limit);
      }
    } catch (IOException notKept) {
      partial.delete();
    }
  }

  private static long checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return crc.getValue();
  }

  private static void writeTexts(DataOutputStream out, Collection<String> texts)
      throws IOException {
    for (String text : texts) {
      writeBytes(out, text.getBytes(UTF_8));
    }
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(readBytes(in), UTF_8);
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
