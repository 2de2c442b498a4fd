package jcuda.rs.internal.loader;

import static java.util.concurrent.TimeUnit.DAYS;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Removes unpacked builds that no JVM has used for a month. A JVM holds a shared lock on a file
 * beside each folder that it uses, and the date of that file is the last start.
 */
final class OldBuilds {
  private static final long UNUSED_MILLIS = DAYS.toMillis(30);
  private static final String LOCK = ".lock";
  private static final int ATTEMPTS = 100;

  private static final Set<Path> CLAIMED = new HashSet<>();

  /** Closing any of a process's descriptors for a file ends all its locks on that file. */
  private static final List<RandomAccessFile> KEPT_OPEN = new ArrayList<>();

  private OldBuilds() {}

  /** Comes before a folder is filled, and keeps it for as long as this JVM runs. */
  static synchronized void claim(Path folder) {
    if (!CLAIMED.add(folder)) {
      return;
    }
    File lock = new File(folder + LOCK);
    boolean isFirstToday = age(lock) > DAYS.toMillis(1);
    try {
      for (int i = 0; i < ATTEMPTS && !share(lock); i++) {
        Thread.sleep(50);
      }
    } catch (IOException noLocks) {
      // Where files cannot be locked, nothing is removed either.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (isFirstToday) {
      for (File other : childrenOf(folder.getParent().toFile())) {
        removeIfUnused(other);
      }
    }
  }

  /** Returns false while another JVM is removing the folder. */
  private static boolean share(File lock) throws IOException {
    RandomAccessFile file = new RandomAccessFile(lock, "rw");
    try {
      if (file.getChannel().tryLock(0, 1, true) == null || !lock.exists()) {
        file.close();
        return false;
      }
    } catch (OverlappingFileLockException anotherClassLoader) {
      // Its lock serves the whole JVM.
    }
    KEPT_OPEN.add(file);
    lock.setLastModified(System.currentTimeMillis());
    return true;
  }

  private static void removeIfUnused(File folder) {
    File lock = new File(folder + LOCK);
    boolean hasLock = lock.exists();
    boolean isBuild = hasLock || folder.getName().matches("[0-9a-f]{32}");
    if (!isBuild
        || Files.isSymbolicLink(folder.toPath())
        || age(hasLock ? lock : folder) < UNUSED_MILLIS
        || (!hasLock && isMapped(folder))) {
      return;
    }
    try {
      RandomAccessFile file = new RandomAccessFile(lock, "rw");
      KEPT_OPEN.add(file);
      if (file.getChannel().tryLock(0, 1, false) != null) {
        for (File each : childrenOf(folder)) {
          each.delete();
        }
        if (folder.delete() && !lock.delete()) {
          // Windows deletes no file that is open.
          file.close();
          lock.delete();
        }
      }
      KEPT_OPEN.remove(file);
      file.close();
    } catch (IOException | OverlappingFileLockException inUse) {
      // It stays.
    }
  }

  /** For the JVMs of a release that took no locks. Windows itself protects what is loaded. */
  private static boolean isMapped(File folder) {
    for (File process : childrenOf(new File("/proc"))) {
      if (!process.getName().matches("\\d+")) {
        continue;
      }
      try (BufferedReader maps = new BufferedReader(new FileReader(new File(process, "maps")))) {
        if (maps.lines().anyMatch(line -> line.contains(folder.getName()))) {
          return true;
        }
      } catch (IOException | UncheckedIOException endedOrAnotherUsers) {
        // Then it does not use this user's folder.
      }
    }
    return false;
  }

  private static long age(File file) {
    return System.currentTimeMillis() - file.lastModified();
  }

  private static File[] childrenOf(File folder) {
    File[] children = folder.listFiles();
    return children == null ? new File[0] : children;
  }
}
