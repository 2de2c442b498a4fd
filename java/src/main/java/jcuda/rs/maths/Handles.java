package jcuda.rs.maths;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A bounded cache of a library's plans or handles, each of which one thread uses at a time. All
 * calls need the GPU's context.
 */
final class Handles<K, H> {
  private final Recent<K, H> idle;
  private final Consumer<H> destroy;

  /** A graph may use their memory for as long as the Gpu lasts. */
  private final Set<H> recorded = ConcurrentHashMap.newKeySet();

  Handles(int most, Consumer<H> destroy) {
    idle = new Recent<>(most);
    this.destroy = destroy;
  }

  /** Lends the key's handle, or a new one if that is missing or in use. */
  <R> R use(K key, Supplier<H> maker, Function<H, R> work) {
    H known = idle.remove(key);
    H handle = known != null ? known : maker.get();
    try {
      return work.apply(handle);
    } finally {
      H displaced = idle.put(key, handle);
      if (displaced != null && !recorded.contains(displaced)) {
        destroy.accept(displaced);
      }
    }
  }

  void keepForGraphs(H handle) {
    recorded.add(handle);
  }

  void close() {
    recorded.addAll(idle.removeAll());
    recorded.forEach(destroy);
    recorded.clear();
  }
}
