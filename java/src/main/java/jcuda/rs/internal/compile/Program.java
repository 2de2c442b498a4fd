package jcuda.rs.internal.compile;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a {@code Source} holds. Each method returns a changed copy. */
public final class Program {
  String text;
  String name = "kernel.cu";
  List<String> options = Collections.emptyList();
  SortedMap<String, String> headers = Collections.emptySortedMap();
  List<Place> folders = Collections.emptyList();

  /** Null if there is none. */
  String stamp;

  /** Where it was read from, or null, and what was found around it then. */
  Place origin;

  Map<Place, Unit.Header> neighbours = Collections.emptyMap();

  /** What is linked with it. */
  List<Program> sources = Collections.emptyList();

  List<byte[]> objects = Collections.emptyList();

  /** Kept if no file can change it. */
  private volatile Unit unit;

  private Program(String text) {
    this.text = text;
  }

  private Program copy() {
    Program copy = new Program(text);
    copy.name = name;
    copy.options = options;
    copy.headers = headers;
    copy.folders = folders;
    copy.stamp = stamp;
    copy.origin = origin;
    copy.neighbours = neighbours;
    copy.sources = sources;
    copy.objects = objects;
    return copy;
  }

  public static Program of(String text) {
    return new Program(SourceText.cleaned(text));
  }

  public static Program read(Place file) throws IOException {
    byte[] bytes = file.read();
    if (bytes == null) {
      throw new NoSuchFileException(file.toString());
    }
    Program program = new Program(SourceText.decoded(bytes, file));
    program.name = file.fileName();
    program.origin = file;
    program.neighbours = new Unit(program).looked;
    return program;
  }

  public Program named(String name) {
    Program copy = copy();
    copy.name = name;
    return copy;
  }

  public Program withOption(String option) {
    Program copy = copy();
    copy.options = plus(options, option);
    String last = options.isEmpty() ? "" : options.get(options.size() - 1).trim();
    String whole =
        last.equals("-I") || last.equals("--include-path") ? "-I" + option : option.trim();
    for (String start : new String[] {"-I", "--include-path"}) {
      if (whole.startsWith(start) && whole.length() > start.length()) {
        String folder = whole.substring(start.length()).trim();
        try {
          copy.folders =
              plus(folders, Place.of(Paths.get(folder.substring(folder.startsWith("=") ? 1 : 0))));
        } catch (InvalidPathException noFolder) {
          // NVRTC finds nothing there either.
        }
      }
    }
    return copy;
  }

  public Program withFolder(Place folder) {
    if (folder.onDisk() != null) {
      return withOption("-I" + folder);
    }
    Program copy = copy();
    copy.folders = plus(folders, folder);
    return copy;
  }

  public Program withHeader(String name, String text) {
    Program copy = copy();
    copy.headers = new TreeMap<>(headers);
    copy.headers.put(name, SourceText.cleaned(text));
    return copy;
  }

  public Program withStamp(String stamp) {
    Program copy = copy();
    copy.stamp = stamp;
    return copy;
  }

  public Program linkedWith(Program other) {
    Program copy = relocatable().copy();
    copy.sources = plus(sources, other.relocatable());
    return copy;
  }

  public Program linkedWith(byte[] object) {
    Program copy = relocatable().copy();
    copy.objects = plus(objects, object);
    return copy;
  }

  private Program relocatable() {
    return isRelocatable() ? this : withOption("-rdc=true");
  }

  boolean isRelocatable() {
    return hasOption("-rdc=true", "--relocatable-device-code=true", "-dc", "--device-c");
  }

  boolean hasOption(String... starts) {
    for (String option : options) {
      for (String start : starts) {
        if (option.trim().startsWith(start)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The source with its headers as they are now. */
  Unit unit() {
    Unit known = unit;
    if (known == null) {
      known = new Unit(this);
      unit = neighbours.keySet().containsAll(known.looked.keySet()) ? known : null;
    }
    return known;
  }

  /** Null for a name that is not absolute. */
  static Place absolute(String name) {
    return new File(name).isAbsolute() ? Place.of(Paths.get("")).resolve(name) : null;
  }

  private static <T> List<T> plus(List<T> list, T more) {
    List<T> all = new ArrayList<>(list);
    all.add(more);
    return all;
  }
}
