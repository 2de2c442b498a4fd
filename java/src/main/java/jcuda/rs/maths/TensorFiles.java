package jcuda.rs.maths;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import jcuda.rs.internal.calls.Formats;

/** NumPy's .npy files and safetensors files. Their headers are read and written in src/formats. */
final class TensorFiles {
  /** NumPy itself reads no header of over 10,000 bytes. */
  private static final int LONGEST_NPY_HEADER = 1 << 14;

  /** The format's own limit. */
  private static final int LONGEST_SAFETENSORS_HEADER = 100_000_000;

  private TensorFiles() {}

  static Tensor readNpy(Scope scope, Path file) throws IOException {
    return read(scope, file, true).get("");
  }

  static Map<String, Tensor> readSafetensors(Scope scope, Path file) throws IOException {
    return read(scope, file, false);
  }

  private static Map<String, Tensor> read(Scope scope, Path file, boolean isNpy)
      throws IOException {
    scope.requireRunning("Reading a file");
    try (Scope own = scope.inner();
        FileChannel channel = FileChannel.open(file)) {
      Map<String, Tensor> tensors = new LinkedHashMap<>();
      FileData data = new FileData(file, channel);
      for (FileEntry entry : entriesOf(file, data, channel.size(), isNpy)) {
        Tensor flat = own.allocateUnset(entry.type, Shapes.lengthOf(entry.shape));
        data.add(flat, entry.offset, entry.isBigEndian);
        tensors.put(
            entry.name,
            entry.isFortran
                ? flat.reshape(reversed(entry.shape)).transpose()
                : flat.reshape(entry.shape));
      }
      data.read();
      tensors.replaceAll((name, tensor) -> Maps.contiguous(own, tensor));
      tensors.replaceAll((name, tensor) -> own.keep(tensor));
      return tensors;
    }
  }

  private static long[] reversed(long[] shape) {
    long[] sizes = new long[shape.length];
    Arrays.setAll(sizes, axis -> shape[shape.length - 1 - axis]);
    return sizes;
  }

  private static List<FileEntry> entriesOf(Path file, FileData data, long size, boolean isNpy)
      throws IOException {
    byte[] head = data.start((int) Math.min(size, isNpy ? LONGEST_NPY_HEADER : Long.BYTES));
    if (!isNpy && head.length == Long.BYTES) {
      long length = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN).getLong();
      boolean isCredible =
          length >= 0 && length <= Math.min(size - Long.BYTES, LONGEST_SAFETENSORS_HEADER);
      head = isCredible ? data.start(Long.BYTES + (int) length) : head;
    }
    try {
      List<FileEntry> entries = new ArrayList<>();
      String lines =
          isNpy
              ? Formats.readNpy(head, head.length, size)
              : Formats.readSafetensors(head, head.length, size);
      Arrays.stream(lines.split("\n"))
          .filter(line -> !line.isEmpty())
          .forEach(line -> entries.add(new FileEntry(line)));
      return entries;
    } catch (IllegalArgumentException wrong) {
      throw new IOException(
          "Cannot read "
              + file
              + " as "
              + (isNpy ? ".npy" : "safetensors")
              + ": "
              + wrong.getMessage(),
          wrong);
    }
  }

  static void writeNpy(Scope scope, Path file, Tensor tensor) throws IOException {
    write(
        scope,
        file,
        Formats.npyHeader(FileEntry.lineFor("", tensor, 0)),
        Collections.singletonList(tensor));
  }

  static void writeSafetensors(Scope scope, Path file, Map<String, Tensor> named)
      throws IOException {
    // With the widest elements first, each tensor is aligned.
    List<String> names = new ArrayList<>(named.keySet());
    names.sort(
        Comparator.comparingInt((String name) -> -named.get(name).type.bytes())
            .thenComparing(name -> name));
    StringBuilder lines = new StringBuilder();
    List<Tensor> tensors = new ArrayList<>();
    long offset = 0;
    for (String name : names) {
      Tensor tensor = named.get(name);
      lines.append(FileEntry.lineFor(name, tensor, offset));
      tensors.add(tensor);
      offset += tensor.length * tensor.type.bytes();
    }
    write(scope, file, Formats.safetensorsHeader(lines.toString()), tensors);
  }

  /** The old file stays until the new one is whole. Each character of the header is a byte. */
  private static void write(Scope scope, Path file, String header, List<Tensor> tensors)
      throws IOException {
    scope.requireRunning("Writing a file");
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw new IOException("Cannot replace " + file + ", which is no ordinary file");
    }
    Path target = exists ? file.toRealPath() : file;
    Path draft = target.resolveSibling("." + UUID.randomUUID() + ".part");
    try {
      try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
        if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        FileData data = new FileData(file, channel);
        data.append(ByteBuffer.wrap(header.getBytes(ISO_8859_1)));
        for (Tensor tensor : tensors) {
          try (Scope own = scope.inner()) {
            Downloads.throwFaultsOf(tensor);
            data.append(Maps.contiguous(own, tensor));
          }
        }
        channel.force(false);
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
