package jcuda.rs;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import jcuda.driver.CUmodule;
import jcuda.rs.internal.compile.Code;
import jcuda.rs.internal.compile.Linker;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;

/**
 * A module in a Gpu, which ends with the last of its users: its kernels, and the Gpu's list of
 * recent code. A lifetime refers to this, so this refers neither to a kernel nor to the Gpu.
 */
final class LoadedCode implements Runnable, Supplier<String> {
  final Code code;
  final Lifetime lifetime;
  final LoadedFunction[] functions;
  final Variables variables;
  private final CUmodule module = new CUmodule();
  private final Queue<CUmodule> ended;
  private final AtomicInteger users = new AtomicInteger(1);

  /**
   * Runs within the context, and has the caller as its one user.
   *
   * @param owner null, or what keeps it from being collected
   * @param ended where the module goes at its end
   */
  LoadedCode(
      Context context,
      Code code,
      List<String> names,
      Lifetime parent,
      Object owner,
      Queue<CUmodule> ended) {
    this.code = code;
    this.ended = ended;
    Linker.load(module, code);
    lifetime = parent.child(owner, this, this);
    try {
      functions = new LoadedFunction[names.size()];
      for (int i = 0; i < functions.length; i++) {
        functions[i] = new LoadedFunction(context, module, code, i, names.get(i));
      }
      variables = new Variables(context, module, code, lifetime);
    } catch (RuntimeException failure) {
      lifetime.close();
      throw failure;
    }
  }

  /** Returns false if it has ended. */
  boolean addUser() {
    int seen;
    do {
      seen = users.get();
    } while (seen > 0 && !users.compareAndSet(seen, seen + 1));
    return seen > 0;
  }

  void removeUser() {
    if (users.decrementAndGet() == 0) {
      lifetime.close();
    }
  }

  boolean hasOneUser() {
    return users.get() == 1;
  }

  /** Its lifetime's release. A lambda would cost a new JVM a part of its first kernel's time. */
  @Override
  public void run() {
    ended.add(module);
  }

  /** Its lifetime's name. */
  @Override
  public String get() {
    return "The code of a kernel";
  }
}
