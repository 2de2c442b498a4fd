package jcuda.rs;

import static jcuda.rs.internal.calls.Driver.cuDriverGetVersion;
import static jcuda.rs.internal.calls.Driver.cuModuleUnload;
import static jcuda.rs.internal.work.Statuses.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import jcuda.driver.CUmodule;
import jcuda.rs.internal.Settings;
import jcuda.rs.internal.compile.Code;
import jcuda.rs.internal.compile.CompileFailure;
import jcuda.rs.internal.compile.Request;
import jcuda.rs.internal.compile.Target;
import jcuda.rs.internal.work.Context;
import jcuda.rs.internal.work.Lifetime;

/** Makes a Gpu's kernels. Code that was asked for lately stays loaded, and is shared. */
final class Kernels {
  private static final int MOST_RECENT = 256;

  private final Gpu gpu;
  private final Target target;

  /** The parent of all code, whose end unloads what is left. */
  private final Lifetime lifetime;

  /** The least recently used comes first. Code with variables is never here. */
  private final Map<Object, LoadedCode> recent = new LinkedHashMap<>(16, 0.75f, true);

  /** A source has found its includes, which a bare text would have to do at each call. */
  private final Map<String, Source> sources = new ConcurrentHashMap<>();

  /** Unloading waits for all work on the GPU. So it is put off until a load, which does too. */
  private final Queue<CUmodule> ended = new ConcurrentLinkedQueue<>();

  /** The kernels whose handle other code has. They must not be collected. */
  private final Set<Kernel> handedOut = ConcurrentHashMap.newKeySet();

  /** Unlike a lambda, a class can be loaded ahead by {@link WarmUp}. */
  final class Loading implements Supplier<LoadedCode> {
    private final Code code;
    private final List<String> names;
    private final Object owner;

    Loading(Code code, List<String> names, Object owner) {
      this.code = code;
      this.names = names;
      this.owner = owner;
    }

    @Override
    public LoadedCode get() {
      return new LoadedCode(gpu.context, code, names, lifetime, owner, ended);
    }
  }

  Kernels(Gpu gpu) {
    this.gpu = gpu;
    int[] driver = {0};
    check(cuDriverGetVersion(driver));
    target = new Target(gpu.computeCapability(), driver[0], Settings.DEBUG);
    Context context = gpu.context;
    Queue<CUmodule> modules = ended;
    lifetime =
        gpu.lifetime.child(null, () -> "Gpu " + context.ordinal, () -> unload(context, modules));
  }

  private static void unload(Context context, Queue<CUmodule> modules) {
    while (!modules.isEmpty()) {
      CUmodule module = modules.poll();
      if (module != null) {
        context.cleanUp(() -> cuModuleUnload(module));
      }
    }
  }

  Source sourceOf(String text) {
    Source source = sources.get(text);
    if (source == null) {
      if (sources.size() >= MOST_RECENT) {
        sources.clear();
      }
      source = Source.of(text);
      sources.put(text, source);
    }
    return source;
  }

  List<Kernel> compile(Source source, List<String> names) {
    lifetime.requireOpen();
    gpu.context.requireUsable();
    try {
      Request request = new Request(source.program, names, target);
      Object key = request.key();
      LoadedCode known = key == null ? null : use(key);
      if (known != null && known.code.isCurrent()) {
        return kernelsOf(known, null, key);
      } else if (known != null) {
        known.removeUser();
      }
      return load(request.compile(), names, key);
    } catch (CompileFailure failure) {
      throw new CompileException(failure.getMessage(), failure.log);
    }
  }

  Kernel load(byte[] image, String symbol) {
    return load(new Code(image, symbol), Collections.singletonList(symbol), null).get(0);
  }

  private List<Kernel> load(Code code, List<String> names, Object key) {
    // Its variables' arrays keep it, as its kernels do.
    Span.Whole owner = code.hasVariables() ? new Span.Whole() : null;
    LoadedCode loaded;
    lifetime.hold(gpu);
    try {
      Lifetime.closeAbandoned();
      unloadEnded();
      loaded = gpu.context.relaxed(new Loading(code, names, owner));
    } finally {
      lifetime.drop();
    }
    boolean isShared = key != null && owner == null;
    if (isShared && loaded.addUser()) {
      LoadedCode displaced = remember(key, loaded);
      if (displaced != null) {
        displaced.removeUser();
      }
    }
    return kernelsOf(loaded, owner, isShared ? key : null);
  }

  /** The caller is one of the code's users, and is so no longer afterwards. */
  private List<Kernel> kernelsOf(LoadedCode loaded, Span.Whole owner, Object key) {
    lifetime.requireOpen();
    loaded.lifetime.hold();
    try {
      List<Kernel> kernels = new ArrayList<>(loaded.functions.length);
      for (LoadedFunction function : loaded.functions) {
        loaded.addUser();
        kernels.add(new Kernel(gpu, loaded, function, owner, key));
      }
      return Collections.unmodifiableList(kernels);
    } finally {
      loaded.removeUser();
      loaded.lifetime.drop();
    }
  }

  private synchronized LoadedCode use(Object key) {
    LoadedCode known = recent.get(key);
    return known != null && known.addUser() ? known : null;
  }

  /** Returns the code that has to make room, or null. */
  private synchronized LoadedCode remember(Object key, LoadedCode loaded) {
    LoadedCode displaced = recent.put(key, loaded);
    if (recent.size() > MOST_RECENT) {
      Iterator<LoadedCode> oldestFirst = recent.values().iterator();
      displaced = oldestFirst.next();
      oldestFirst.remove();
    }
    return displaced;
  }

  private synchronized boolean forgetIfUnused(Object key, LoadedCode loaded) {
    return key != null && loaded.hasOneUser() && recent.remove(key, loaded);
  }

  void keep(Kernel kernel) {
    handedOut.add(kernel);
  }

  /** Closing the last kernel of some code asks for its memory back. */
  void closed(Kernel kernel, LoadedCode loaded, Object key) {
    handedOut.remove(kernel);
    if (forgetIfUnused(key, loaded)) {
      loaded.removeUser();
    }
    if (lifetime.tryHold()) {
      try {
        unloadEnded();
      } finally {
        lifetime.drop();
      }
    }
  }

  private void unloadEnded() {
    unload(gpu.context, ended);
  }
}
