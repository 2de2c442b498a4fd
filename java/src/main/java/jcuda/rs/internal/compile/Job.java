package jcuda.rs.internal.compile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jcuda.CudaException;

/** One source to compile, with all that decides the result. */
final class Job {
  final Program program;
  final List<String> names;
  final Target target;

  /** Whether it is compiled only for the debugging information on some types. */
  final boolean isForLayouts;

  /** Null if a stamp vouches for the headers. */
  private final Unit unit;

  Job(Program program, List<String> names, Target target) {
    this(program, program.stamp == null ? program.unit() : null, names, target, false);
  }

  private Job(Program program, Unit unit, List<String> names, Target target, boolean isForLayouts) {
    this.program = program;
    this.unit = unit;
    this.names = names;
    this.target = target;
    this.isForLayouts = isForLayouts;
  }

  /** The same texts, for these name expressions. */
  Job forLayouts(List<String> expressions) {
    return new Job(program, unit, expressions, target, true);
  }

  /** Equal for jobs with the same result on one machine. Null if that cannot be known. */
  List<String> key() {
    if (program.stamp == null && unit.hasUnknownFiles) {
      return null;
    }
    List<String> key = new ArrayList<>();
    addCounted(key, names);
    addCounted(key, program.options);
    if (program.stamp == null) {
      for (Unit.Part part : unit.parts) {
        key.add(part.title);
        key.add(part.text);
      }
      return key;
    }
    key.add(program.name);
    key.add(program.text);
    for (Map.Entry<String, String> header : program.headers.entrySet()) {
      key.add(header.getKey());
      key.add(header.getValue());
    }
    for (Map.Entry<Place, Unit.Header> header : program.neighbours.entrySet()) {
      if (header.getValue() != null) {
        key.add(header.getKey().toString());
        key.add(header.getValue().text);
      }
    }
    key.add(program.folders + program.stamp);
    return key;
  }

  private static void addCounted(List<String> key, List<String> texts) {
    key.add(Integer.toString(texts.size()));
    key.addAll(texts);
  }

  /** A hit of the disk cache does not even load NVRTC. */
  Compiled run() {
    KernelCache cache = KernelCache.entryFor(this);
    Compiled compiled = cache == null ? null : cache.read();
    if (compiled == null) {
      try {
        compiled = new Compiler(this, unit == null ? program.unit() : unit).compile();
      } catch (UnsatisfiedLinkError noCompiler) {
        throw new CudaException(noCompiler.getMessage(), noCompiler);
      }
      if (cache != null) {
        cache.write(compiled);
      }
    }
    return compiled;
  }
}
