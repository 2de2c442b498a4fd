package jcuda.rs.internal.compile;

import java.io.DataInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Kernels that are asked for, with their source and all that is linked to it as it is now. */
public final class Request {
  private final List<Job> jobs = new ArrayList<>(1);
  private final List<byte[]> objects = new ArrayList<>(0);

  public Request(Program program, List<String> names, Target target) {
    add(program, names, target);
  }

  /**
   * Goes through a hit of the disk cache with nothing, so that a real one finds its classes loaded.
   */
  public static void rehearse() {
    KernelCache entry =
        KernelCache.entryFor(
            new Job(Program.of(""), Collections.<String>emptyList(), new Target(0, 0, false)));
    if (entry != null) {
      entry.read();
    }
    Objects.hash(FileStates.class, Compiled.class, Cubin.class, DataInputStream.class);
    new Code(new byte[0], "_Z1kPKf").parameters(0, null);
  }

  private void add(Program program, List<String> names, Target target) {
    for (Job known : jobs) {
      // Two sources may both link a third.
      if (known.program == program) {
        return;
      }
    }
    jobs.add(new Job(program, names, target));
    objects.addAll(program.objects);
    for (Program linked : program.sources) {
      add(linked, Collections.<String>emptyList(), target);
    }
  }

  /** Returns what is equal for requests of the same code on one GPU, or null if none can be. */
  public Object key() {
    List<Object> key = new ArrayList<>(objects);
    for (Job job : jobs) {
      List<String> part = job.key();
      if (part == null) {
        return null;
      }
      key.add(part);
    }
    return key;
  }

  /** Takes the code from the disk cache, or else compiles it. */
  public Code compile() {
    return new Code(jobs, objects);
  }
}
