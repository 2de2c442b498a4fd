package jcuda.rs.internal.compile;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import jcuda.CudaException;

/**
 * Compiles one source. NVRTC first gets it as it is. If that fails for want of what nvcc has, or
 * for host code, it gets it again with that mended.
 */
final class Compiler {
  /** NVRTC's name for the file in which it looks the kernels up. */
  private static final String LOOKUP_FILE = "__nv_name_map";

  /** Each run mends up to 100 errors, which is where NVRTC stops. */
  private static final int MOST_RUNS = 50;

  private static final String PROBES = Resource.read("probes.cuh");

  private final Job job;
  private final Unit unit;
  private final Prelude prelude;
  private final long start = System.currentTimeMillis();
  private Lookup lookup;

  /** Null until the source proves to have some. */
  private HostCode hostCode;

  /** Null until the source needs CUDA's headers. */
  private List<Path> cudaFolders;

  private String headerAdvice = "";
  private List<String> options;
  private Map<String, String> standIns = Collections.emptyMap();

  Compiler(Job job, Unit unit) {
    this.job = job;
    this.unit = unit;
    prelude = new Prelude(unit);
    lookup = job.isForLayouts ? Lookup.AS_WRITTEN : Lookup.MEASURED;
  }

  Compiled compile() {
    for (int count = 1; ; count++) {
      NvrtcRun run = run();
      List<Diagnostic> log = Diagnostic.allIn(run.log);
      if (run.code != null) {
        return compiled(run, log);
      }
      List<Diagnostic> errors =
          log.stream().filter(each -> each.isError).collect(Collectors.toList());
      if (count == MOST_RUNS || !mend(errors)) {
        throw explained(log, errors);
      }
    }
  }

  private NvrtcRun run() {
    String before = prelude.text();
    if (cudaFolders == null
        && (!unit.foreign.isEmpty() || unit.hasUnknownFiles || before.contains("#include"))) {
      cudaFolders = findCudaFolders();
    }
    Map<String, String> headers = new LinkedHashMap<>();
    if (cudaFolders != null) {
      standIns = prelude.headers(searchedFolders());
      headers.putAll(standIns);
    }
    for (Unit.Part part : unit.parts.subList(1, unit.parts.size())) {
      headers.put(part.name, textOf(part));
    }
    List<String> expressions = new ArrayList<>();
    job.names.forEach(name -> expressions.addAll(lookup.expressionsFor(name)));
    options = chooseOptions();
    String probes = lookup == Lookup.BY_SYMBOL ? "" : "#line 1 \"" + Prelude.FILE + "\"\n" + PROBES;
    return new NvrtcRun(before + probes + textOf(unit.parts.get(0)), headers, options, expressions);
  }

  /** The empty line ends a last one that has a backslash. */
  private String textOf(Unit.Part part) {
    String text = hostCode == null ? part.text : hostCode.textOf(part);
    return "#line 1 " + SourceText.quoted(part.title) + "\n" + text + "\n\n";
  }

  private List<Path> findCudaFolders() {
    try {
      return CudaHeaders.folders();
    } catch (CudaException noHeaders) {
      headerAdvice = "\n" + noHeaders.getMessage();
      return Collections.emptyList();
    }
  }

  private List<Path> searchedFolders() {
    List<Path> folders = new ArrayList<>(unit.installations);
    folders.addAll(cudaFolders);
    return folders;
  }

  private List<String> chooseOptions() {
    Program program = unit.program;
    List<String> all = new ArrayList<>(program.options);
    int nearest = NvrtcRun.nearestArchitecture(job.target.capability);
    if (job.isForLayouts) {
      // Only a cubin has debugging information that can be read. It is never loaded.
      all.replaceAll(
          each -> each.replaceFirst("^(\\s*(-arch|--gpu-architecture).*)compute_", "$1sm_"));
      all.removeIf(each -> each.trim().matches("-lineinfo|--generate-line-info|-G|--device-debug"));
      all.add("-G");
    } else if (job.target.wantsLines
        && !program.hasOption("-G", "--device-debug", "-lineinfo", "--generate-line-info")) {
      all.add("-lineinfo");
    }
    if (!program.hasOption("-arch", "--gpu-architecture")) {
      // A driver takes a cubin from a newer NVRTC, but not PTX. So PTX is for a GPU that is too
      // new.
      boolean isCubin = nearest == job.target.capability || job.isForLayouts;
      all.add(0, (isCubin ? "-arch=sm_" : "-arch=compute_") + nearest);
    }
    if (hostCode != null && !program.hasOption("-default-device", "--device-as-default")) {
      all.add("-default-device");
    }
    if (unit.isLeftToNvrtc && program.origin != null) {
      all.add("-I" + program.origin.folder());
    }
    if (cudaFolders != null) {
      cudaFolders.forEach(folder -> all.add("-I" + folder));
    }
    return all;
  }

  /** Returns whether another run may do better. */
  private boolean mend(List<Diagnostic> errors) {
    if (hostCode == null) {
      HostCode found = new HostCode(unit, job.names);
      if (errors.stream()
          .anyMatch(each -> each.says("JIT mode") || (usesHostNames(each) && found.isGone(each)))) {
        hostCode = found;
        prelude.mend(
            errors.stream().filter(each -> !found.isGone(each)).collect(Collectors.toList()));
        return true;
      }
    }
    if ((hostCode != null && hostCode.restoreFor(errors)) || prelude.mend(errors)) {
      return true;
    } else if (hostCode != null && hostCode.cutFor(errors)) {
      return true;
    }
    boolean isOurFault =
        !errors.isEmpty()
            && errors.stream().allMatch(each -> isOurs(each) && each.unknownName() == null);
    if (!isOurFault || job.isForLayouts || lookup == Lookup.BY_SYMBOL) {
      return false;
    }
    lookup = Lookup.values()[lookup.ordinal() + 1];
    return true;
  }

  /** With no header of the system's, an unknown name is more likely a slip. */
  private boolean usesHostNames(Diagnostic error) {
    return error.unknownName() != null && !unit.foreign.isEmpty();
  }

  private static boolean isOurs(Diagnostic diagnostic) {
    return diagnostic.positions.stream()
        .anyMatch(at -> at.file.equals(LOOKUP_FILE) || at.file.equals(Prelude.FILE));
  }

  private Compiled compiled(NvrtcRun run, List<Diagnostic> log) {
    if (run.code.length == 0) {
      throw failure(unit.program.name + " gives no code that can be loaded, as with -dlto", "");
    }
    List<Compiled.Entry> entries = new ArrayList<>();
    int each = run.symbols.size() / Math.max(1, job.names.size());
    for (String name : job.names) {
      List<String> symbols =
          run.symbols.subList(entries.size() * each, (entries.size() + 1) * each);
      Compiled.Entry entry = lookup.entryFor(name, symbols, run.code);
      if (entry == null) {
        throw failure(noSuchKernel(Symbols.of(run.code).kernels), "");
      }
      entries.add(entry);
    }
    List<File> tools = new ArrayList<>(Collections.singleton(NvrtcRun.file()));
    Set<String> includes = new LinkedHashSet<>(unit.foreign);
    Include.allIn(prelude.text()).forEach(include -> includes.add(include.name));
    FileStates headers =
        cudaFolders == null
            ? FileStates.of(Collections.emptyList(), start)
            : FileStates.of(
                InstalledHeaders.reachedFrom(includes, standIns, searchedFolders()), start);
    return new Compiled(
        run.code,
        entries,
        shown(log),
        NvrtcRun.version(),
        FileStates.of(tools, Long.MAX_VALUE),
        headers);
  }

  /** The log without what concerns our own text. */
  private String shown(List<Diagnostic> log) {
    return log.stream()
        .filter(each -> !each.file().startsWith(Prelude.FILE) || each.positions.size() > 1)
        .filter(each -> !isOurs(each))
        .filter(each -> each.isError || !isWithinCuda(each))
        .map(each -> each.text.replace(NvrtcRun.FILE_IN_NO_FOLDER, unit.program.name))
        .map(text -> text.replaceAll(Prelude.FILE + "( [\\w:]+)?", "<built in>"))
        .collect(Collectors.joining("\n\n"));
  }

  /** nvcc too keeps quiet about its own headers. */
  private boolean isWithinCuda(Diagnostic warning) {
    return cudaFolders != null
        && !warning.positions.isEmpty()
        && warning.positions.stream()
            .allMatch(
                at ->
                    cudaFolders.stream().anyMatch(folder -> at.file.startsWith(folder.toString())));
  }

  private CompileFailure explained(List<Diagnostic> log, List<Diagnostic> errors) {
    List<Diagnostic> all =
        new ArrayList<>(hostCode == null ? Collections.emptySet() : hostCode.causesOf(errors));
    boolean needsHostCode = !all.isEmpty();
    all.addAll(log);
    String shown = shown(all);
    if (!errors.isEmpty() && errors.stream().allMatch(Compiler::isOurs) && !needsHostCode) {
      String reason = errors.get(0).heading;
      return failure(
          noSuchKernel(Collections.emptyList()) + ": " + reason.substring(reason.indexOf("error")),
          shown);
    }
    String ofHeader = errors.isEmpty() ? null : Advice.onHostHeader(errors.get(0), unit);
    String said =
        ofHeader == null
            ? shown + Advice.on(errors, unit, needsHostCode)
            : errors.get(0).text + ofHeader;
    boolean lacksHeaders = prelude.lacksHeaders || shown.contains("open source file");
    return failure(
        unit.program.name + " does not compile:\n" + said + (lacksHeaders ? headerAdvice : ""),
        shown);
  }

  private String noSuchKernel(List<String> symbols) {
    String known = symbols.stream().map(Mangling::nameOf).collect(Collectors.joining(", "));
    return unit.program.name
        + " has no single kernel named "
        + String.join(" and ", job.names)
        + (known.isEmpty() ? "" : " (it has " + known + ")")
        + "; a template needs its arguments, as in scale<float>, and an overloaded kernel another"
        + " name";
  }

  private CompileFailure failure(String message, String log) {
    return new CompileFailure(
        message + "\nNVRTC " + NvrtcRun.spelledVersion() + " with " + String.join(" ", options),
        log);
  }
}
