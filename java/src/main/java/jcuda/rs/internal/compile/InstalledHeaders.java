package jcuda.rs.internal.compile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The installed headers that a compilation may have read. NVRTC does not tell. */
final class InstalledHeaders {
  private final Map<String, String> standIns;
  private final List<File> folders = new ArrayList<>();
  private final Set<File> reached = new LinkedHashSet<>();
  private final Set<String> searched = new HashSet<>();
  private final Deque<File> unread = new ArrayDeque<>();

  private InstalledHeaders(Map<String, String> standIns) {
    this.standIns = standIns;
  }

  /** The files, and the folders in which a new file would take the place of one or fill a gap. */
  static Set<File> reachedFrom(
      Collection<String> names, Map<String, String> standIns, List<Path> folders) {
    InstalledHeaders headers = new InstalledHeaders(standIns);
    for (Path folder : folders) {
      // What NVRTC has bundled changes only with NVRTC.
      if (!CudaHeaders.isBundled(folder)) {
        headers.folders.add(folder.toFile());
      }
    }
    names.forEach(headers::search);
    for (File file; (file = headers.unread.poll()) != null; ) {
      headers.follow(file);
    }
    return headers.reached;
  }

  private void search(String name) {
    if (name == null || !searched.add(name)) {
      return;
    }
    if (standIns.containsKey(name) && !StandIns.SPARE.contains(name)) {
      Include.allIn(standIns.get(name)).forEach(include -> search(include.name));
      return;
    }
    for (File folder : folders) {
      if (take(new File(folder, name))) {
        return;
      }
    }
  }

  private boolean take(File candidate) {
    if (!candidate.isFile()) {
      File folder = candidate.getParentFile();
      while (folder != null && !folder.isDirectory()) {
        folder = folder.getParentFile();
      }
      reached.add(folder == null ? candidate : folder);
      return false;
    }
    // Without this, "../x.h" would give ever new names for the same files.
    File file =
        candidate.getPath().contains("." + File.separator)
            ? CudaHeaders.canonical(candidate)
            : candidate;
    if (reached.add(file)) {
      unread.add(file);
    }
    return true;
  }

  private void follow(File file) {
    try {
      String text = SourceText.cleaned(new String(FileStates.bytesOf(file), ISO_8859_1));
      for (Include include : Include.allIn(text)) {
        if (include.name == null) {
          continue;
        }
        if (!include.isQuoted || !take(new File(file.getParentFile(), include.name))) {
          search(include.name);
        }
      }
    } catch (IOException unreadable) {
      // NVRTC has not read it either.
    }
  }
}
