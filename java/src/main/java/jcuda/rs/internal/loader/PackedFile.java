package jcuda.rs.internal.loader;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;

/**
 * A file in a jar, with the size and checksum that a good copy has. The checksum guards against
 * accidents; against other users, the folder is private.
 */
final class PackedFile {
  /** The jar itself is at fault, so no other folder would help. */
  static final class DamagedException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedException(URL source) {
      super(source + " is damaged; fetch the jar again, and repack it without filtering");
    }
  }

  final String name;
  private final URL source;
  private final long size;
  private final long checksum;

  PackedFile(String name, URL source, long size, long checksum) {
    this.name = name;
    this.source = source;
    this.size = size;
    this.checksum = checksum;
  }

  PackedFile named(String other) {
    return new PackedFile(other, source, size, checksum);
  }

  /** Reads a file that no index describes, and adds its content to the digest. */
  static PackedFile measure(String name, URL source, MessageDigest digest) throws IOException {
    CRC32 crc = new CRC32();
    try (InputStream content = new DigestInputStream(source.openStream(), digest)) {
      long size = drain(content, crc);
      return new PackedFile(name, source, size, crc.getValue());
    }
  }

  /**
   * Leaves a good copy in the folder. A copy appears by a rename, so JVMs that start together need
   * no lock, and one that has the old file loaded is not disturbed.
   */
  void unpackInto(Path folder) throws IOException {
    Path target = folder.resolve(name);
    if (isCopiedTo(target) && Files.isExecutable(target)) {
      return;
    }
    Path partial = Files.createTempFile(folder, name, ".part");
    try {
      write(partial);
      moveIntoPlace(partial, target);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private void write(Path file) throws IOException {
    try (InputStream content = source.openStream();
        OutputStream copy = new FileOutputStream(file.toFile())) {
      transfer(content, copy);
    } catch (ZipException | EOFException garbled) {
      throw new DamagedException(source);
    }
    if (!isCopiedTo(file)) {
      throw new DamagedException(source);
    }
    // On a noexec file system a file is not executable whatever its mode.
    if (!file.toFile().setExecutable(true) || !Files.isExecutable(file)) {
      throw new IOException("its file system is mounted noexec");
    }
  }

  private void moveIntoPlace(Path partial, Path target) throws IOException {
    try {
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException refused) {
      // Windows does not replace a file that a faster JVM has loaded.
      if (!isCopiedTo(target)) {
        throw refused;
      }
    }
  }

  private boolean isCopiedTo(Path file) throws IOException {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    CRC32 crc = new CRC32();
    try (InputStream content = new FileInputStream(file.toFile())) {
      return drain(content, crc) == size && crc.getValue() == checksum;
    }
  }

  /** Feeds the whole stream to the checksum, and returns its length. */
  private static long drain(InputStream content, CRC32 crc) throws IOException {
    return transfer(new CheckedInputStream(content, crc), null);
  }

  /** Reads to the end, writes to the copy if there is one, and returns the length. */
  private static long transfer(InputStream content, OutputStream copy) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long length = 0;
    for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
      if (copy != null) {
        copy.write(buffer, 0, count);
      }
      length += count;
    }
    return length;
  }
}
