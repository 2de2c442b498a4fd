package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import jcuda.CudaException;

/** Code for the driver to load, and what is known of its kernels and variables. */
public final class Code {
  /** The compiled sources and the ready-made objects. There are several only if they are linked. */
  final List<byte[]> images = new ArrayList<>();

  final boolean needsLinking;

  /** Null for ready-made code. Otherwise the first is that of the kernels' source. */
  final List<Job> jobs;

  final List<Compiled> results = new ArrayList<>();
  private final List<Symbols> symbols = new ArrayList<>();
  private final List<Compiled.Entry> entries;
  private final Map<String, CType> layouts = new ConcurrentHashMap<>();

  Code(List<Job> jobs, List<byte[]> objects) {
    this.jobs = jobs;
    for (Job job : jobs) {
      Compiled compiled = job.run();
      results.add(compiled);
      add(compiled.code);
    }
    for (byte[] object : objects) {
      add(object);
    }
    needsLinking = jobs.get(0).program.isRelocatable();
    entries = results.get(0).entries;
  }

  /** Takes PTX, a cubin or a fat binary, and the symbol of a kernel in it. */
  public Code(byte[] image, String symbol) {
    add(image);
    jobs = null;
    needsLinking = false;
    entries = Collections.singletonList(new Compiled.Entry(symbol, "", ""));
  }

  private void add(byte[] image) {
    images.add(image);
    symbols.add(Symbols.of(image));
  }

  /** Returns the symbol of one of the kernels that were asked for. */
  public String symbol(int kernel) {
    return entries.get(kernel).symbol;
  }

  /** Returns the compiler's warnings. */
  public String log() {
    StringBuilder log = new StringBuilder();
    for (Compiled each : results) {
      log.append(log.length() == 0 || each.log.isEmpty() ? "" : "\n\n").append(each.log);
    }
    return log.toString();
  }

  /** Returns whether no installed header has changed since it was compiled. */
  public boolean isCurrent() {
    for (Compiled each : results) {
      if (!each.headers.areCurrent()) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether it may have variables, of which each load has its own. */
  public boolean hasVariables() {
    for (Symbols each : symbols) {
      if (!each.variables.isEmpty()) {
        return true;
      }
    }
    return images.size() > results.size();
  }

  /** Returns the symbols of the variables that have a name outside a function. */
  public List<String> variables() {
    List<String> all = new ArrayList<>();
    for (Symbols each : symbols) {
      for (String symbol : each.variables) {
        if (!symbol.startsWith("_ZZ")) {
          all.add(symbol);
        }
      }
    }
    return all;
  }

  /** Returns whether a variable is {@code __constant__}. */
  public boolean isConstant(String symbol) {
    return symbols.stream().anyMatch(each -> each.constants.contains(symbol));
  }

  /**
   * Returns a kernel's parameters, or null if even their number is unknown.
   *
   * @param sizes the driver's, or null if it is too old to tell
   */
  public CType[] parameters(int kernel, int[] sizes) {
    Compiled.Entry entry = entries.get(kernel);
    List<CType> named = Mangling.parametersOf(entry.named.isEmpty() ? entry.symbol : entry.named);
    List<CType> measured = Mangling.parametersOf(entry.measured);
    List<CType> declared = symbols.get(0).parameters.get(entry.symbol);
    int count =
        !measured.contains(null)
            ? measured.size()
            : declared != null ? declared.size() : !named.contains(null) ? named.size() : -1;
    if (sizes == null && count < 0) {
      return null;
    }
    CType[] types = new CType[sizes == null ? count : sizes.length];
    boolean agrees = count < 0 || count == types.length;
    for (int i = 0; i < types.length; i++) {
      CType name = agrees && i < named.size() ? named.get(i) : null;
      CType type = agrees && !measured.contains(null) ? measured.get(i) : name;
      type = type != null && name != null ? type.namedAs(name) : type;
      type = type == null && agrees && declared != null ? declared.get(i) : type;
      if (sizes != null && (type == null || type.kind == CType.Kind.UNKNOWN)) {
        types[i] = CType.unknown(sizes[i]);
      } else {
        types[i] = type == null ? CType.unknown(0) : sizes == null ? type : type.withSize(sizes[i]);
      }
    }
    return types;
  }

  /** Returns a parameter's type with its members, or null. The first time, this compiles. */
  public CType layoutOf(int kernel, int parameter) {
    if (jobs == null) {
      return null;
    }
    String type = Lookup.typeOf(jobs.get(0).names.get(kernel));
    return layout("__jcuda_parameter<" + parameter + ", " + type + ">::__type *", jobs.get(0));
  }

  private CType layout(String pointer, Job job) {
    CType known = layouts.get(pointer);
    if (known == null) {
      try {
        known = Layouts.pointedAtBy(pointer, job);
      } catch (CudaException noCompiler) {
        // The kernel came from the cache, and so works without one.
      }
      known = known == null ? CType.unknown(0) : known;
      layouts.put(pointer, known);
    }
    return known.kind == CType.Kind.UNKNOWN ? null : known;
  }

  /**
   * Returns the symbol of a variable. A fat binary lists none, so there the name must be that.
   *
   * @throws IllegalArgumentException with the names that there are
   */
  public String symbolOfVariable(String name) {
    List<String> all = variables();
    List<String> found =
        all.stream()
            .filter(each -> each.equals(name) || Mangling.nameOf(each).equals(name))
            .distinct()
            .collect(Collectors.toList());
    if (found.size() == 1
        || (found.isEmpty()
            && !images.stream().allMatch(each -> Cubin.is(each) || Symbols.isText(each)))) {
      return found.isEmpty() ? name : found.get(0);
    }
    throw new IllegalArgumentException(
        "The source has no single __constant__ or __device__ variable named "
            + name
            + "; it has "
            + (all.isEmpty()
                ? "none"
                : all.stream().map(Mangling::nameOf).sorted().collect(Collectors.joining(", "))));
  }

  /** Returns the type of a variable, or of its elements, or null. The first time, this compiles. */
  public CType typeOfVariable(String symbol) {
    for (int i = 0; i < symbols.size(); i++) {
      if (symbols.get(i).variables.contains(symbol)) {
        return i < results.size()
            ? layout("decltype(&" + Mangling.nameOf(symbol) + ")", jobs.get(i))
            : symbols.get(i).elements.get(symbol);
      }
    }
    return null;
  }
}
