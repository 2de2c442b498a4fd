package jcuda.rs.internal.compile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A source with the user's own headers, which NVRTC is given as texts. So they can come from
 * anywhere, their host code can be left out, and the cache knows them.
 */
final class Unit {
  /** A folder with one of these is CUDA's or the system's, and NVRTC reads it by itself. */
  private static final String[] MARKS_OF_AN_INSTALLATION = {
    "cuda_runtime_api.h", "cuda_fp16.h", "nv/target", "cub/cub.cuh", "features.h"
  };

  private static final int MOST_HEADERS = 20_000;

  /** A header as it was read. */
  static final class Header {
    final Object identity;
    final String text;

    Header(Object identity, String text) {
      this.identity = identity;
      this.text = text;
    }
  }

  /** One text for NVRTC. */
  static final class Part {
    /** As an {@code #include} names it, and as the log does. */
    final String name;

    final String title;
    private final Place place;
    String text;

    Part(String name, String title, Place place, String text) {
      this.name = name;
      this.title = SourceText.oneLine(title);
      this.place = place;
      this.text = text;
    }
  }

  final Program program;

  /** The source comes first. */
  final List<Part> parts = new ArrayList<>();

  /** The names of the headers that are not the user's. */
  final Set<String> foreign = new LinkedHashSet<>();

  final List<Path> installations = new ArrayList<>();

  /** Every place that was looked at, with null where there was no file. */
  final Map<Place, Header> looked = new LinkedHashMap<>();

  /** Whether NVRTC may read files that are unknown here. */
  boolean hasUnknownFiles;

  /** Whether NVRTC reads the user's headers too, and so needs the source's folder. */
  boolean isLeftToNvrtc;

  private final List<Place> folders = new ArrayList<>();
  private final Map<Object, Part> byIdentity = new HashMap<>();
  private boolean hasMacroNames;
  private boolean searchesOrigin;

  Unit(Program program) {
    this.program = program;
    for (Place folder : program.folders) {
      if (isInstallation(folder.onDisk())) {
        installations.add(folder.onDisk());
      } else {
        folders.add(folder);
      }
    }
    addGiven();
    for (int i = 0; i < parts.size(); i++) {
      resolveIncludes(parts.get(i));
    }
    hasUnknownFiles =
        hasMacroNames || program.hasOption("-include", "--pre-include", "--use-pch", "-use-pch");
    // A header that NVRTC met both as a file and as a text would pass its "#pragma once" twice.
    if (hasUnknownFiles && isAllOnDisk()) {
      isLeftToNvrtc = true;
      parts.clear();
      addGiven();
    }
  }

  private void addGiven() {
    parts.add(new Part("", program.name, program.origin, program.text));
    for (Map.Entry<String, String> header : program.headers.entrySet()) {
      parts.add(new Part(header.getKey(), header.getKey(), null, header.getValue()));
    }
  }

  private boolean isAllOnDisk() {
    for (Part part : parts) {
      if (part.place != null && part.place.onDisk() == null) {
        return false;
      }
    }
    return true;
  }

  private static boolean isInstallation(Path folder) {
    for (String mark : MARKS_OF_AN_INSTALLATION) {
      if (folder != null && Files.exists(folder.resolve(mark))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the user has a header of this name, which then wins over a stand-in. */
  boolean hasOwn(String name) {
    if (program.headers.containsKey(name)) {
      return true;
    }
    for (Place folder : folders) {
      if (folder.onDisk() != null && Files.isRegularFile(folder.onDisk().resolve(name))) {
        return true;
      }
    }
    return false;
  }

  /** Two folders may each have a "common.h", so each header is included by a name of its own. */
  private void resolveIncludes(Part part) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Include include : Include.allIn(part.text)) {
      if (include.name == null) {
        hasMacroNames = true;
      } else if (!program.headers.containsKey(include.name) && include.start >= copied) {
        Part header = find(include, part.place);
        if (header == null) {
          foreign.add(include.name);
        } else {
          text.append(part.text, copied, include.start).append('"').append(header.name).append('"');
          copied = include.end;
        }
      }
    }
    if (copied > 0) {
      part.text = text.append(part.text, copied, part.text.length()).toString();
    }
  }

  private Part find(Include include, Place from) {
    List<Place> candidates = new ArrayList<>();
    if (include.isQuoted && from != null) {
      searchesOrigin = true;
      candidates.add(from.folder().resolve(include.name));
    }
    for (Place folder : folders) {
      candidates.add(folder.resolve(include.name));
    }
    // A "math.h" or "cuda.h" of the user's must not be taken for <math.h> or <cuda.h>.
    if (searchesOrigin
        && program.origin != null
        && (include.isQuoted || !StandIns.knows(include.name))) {
      candidates.add(program.origin.folder().resolve(include.name));
    }
    candidates.add(Program.absolute(include.name));
    for (Place place : candidates) {
      Header header = place == null ? null : look(place);
      if (header != null) {
        return partFor(header, place);
      }
    }
    return null;
  }

  private Part partFor(Header header, Place place) {
    Part part = byIdentity.get(header.identity);
    if (part == null) {
      if (parts.size() > MOST_HEADERS) {
        throw new IllegalArgumentException(
            program.name + " has more than " + MOST_HEADERS + " headers");
      }
      part =
          new Part(
              "__jcuda_header_" + parts.size(), header.identity.toString(), place, header.text);
      byIdentity.put(header.identity, part);
      parts.add(part);
    }
    return part;
  }

  private Header look(Place place) {
    if (!looked.containsKey(place)) {
      looked.put(
          place,
          program.neighbours.containsKey(place) ? program.neighbours.get(place) : read(place));
    }
    return looked.get(place);
  }

  private static Header read(Place place) {
    try {
      // A pipe or a device would never end.
      boolean isFile = place.onDisk() == null || Files.isRegularFile(place.onDisk());
      byte[] bytes = isFile ? place.read() : null;
      return bytes == null ? null : new Header(place.identity(), SourceText.decoded(bytes, place));
    } catch (IOException | IllegalArgumentException unreadable) {
      // It is a fault only if the compiler gets there.
      String cause =
          unreadable instanceof IOException ? "cannot read " + unreadable : unreadable.getMessage();
      return new Header(place, "#error " + SourceText.quoted(cause) + "\n");
    }
  }
}
