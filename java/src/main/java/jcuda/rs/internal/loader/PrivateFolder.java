package jcuda.rs.internal.loader;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import jcuda.LibUtils;

/** A folder in which no other user can have left a file. */
final class PrivateFolder {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  private PrivateFolder() {}

  /** Returns this user's folder in the given one. Both are created if need be. */
  static Path in(Path parent) throws IOException {
    if (LibUtils.calculateOS() != LibUtils.OSType.LINUX) {
      // On Windows it inherits its privacy from the user's profile.
      return Files.createDirectories(parent.resolve("jcuda-rs"));
    }
    int user = userId();
    Path folder = parent.resolve("jcuda-rs-" + Integer.toUnsignedString(user));
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    try {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    } catch (FileAlreadyExistsException madeEarlier) {
      // Whoever made it, the same checks follow.
    }
    PosixFileAttributes attributes =
        Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!attributes.isDirectory()) {
      throw new IOException(folder + " is a link or a file, not a folder");
    }
    if (!Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS).equals(user)) {
      throw new IOException(folder + " belongs to another user");
    }
    if (!OWNER_ONLY.containsAll(attributes.permissions())) {
      throw new IOException(folder + " is open to other users");
    }
    return folder;
  }

  /**
   * The effective user. user.name would not do: it can be set, and in a container it may be "?".
   */
  private static int userId() throws IOException {
    String status = "/proc/self/status";
    try (BufferedReader lines = new BufferedReader(new FileReader(status))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith("Uid:")) {
          return Integer.parseUnsignedInt(line.split("\t")[2]);
        }
      }
    }
    throw new IOException(status + " names no user");
  }
}
