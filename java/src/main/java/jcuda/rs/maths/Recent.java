package jcuda.rs.maths;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A cache of the values that were used last, for any thread. */
final class Recent<K, V> {
  private final Map<K, V> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);
  private final int most;

  Recent(int most) {
    this.most = most;
  }

  synchronized V get(K key) {
    return oldestFirst.get(key);
  }

  /** Takes a value out, so that no other thread gets it. */
  synchronized V remove(K key) {
    return oldestFirst.remove(key);
  }

  /** Returns the value that had to make room, or null. */
  synchronized V put(K key, V value) {
    V displaced = oldestFirst.put(key, value);
    if (oldestFirst.size() > most) {
      Iterator<V> values = oldestFirst.values().iterator();
      displaced = values.next();
      values.remove();
    }
    return displaced;
  }

  synchronized List<V> removeAll() {
    List<V> all = new ArrayList<>(oldestFirst.values());
    oldestFirst.clear();
    return all;
  }
}
