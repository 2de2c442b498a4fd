package jcuda.rs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import jcuda.rs.internal.work.Context;

/** The objects that libraries keep with a {@link Gpu}, one of each class. */
final class Attachments {
  private final Map<Class<?>, AutoCloseable> byClass = new ConcurrentHashMap<>();
  private final Deque<AutoCloseable> youngestFirst = new ArrayDeque<>();

  /** A maker may ask for another attachment. */
  private final ReentrantLock lock = new ReentrantLock();

  private boolean isClosed;

  <T extends AutoCloseable> T get(Gpu gpu, Class<T> type, Function<Gpu, T> maker) {
    AutoCloseable known = byClass.get(type);
    if (known == null) {
      lock.lock();
      try {
        if (isClosed) {
          throw new IllegalStateException("Gpu " + gpu.ordinal() + " is closed");
        }
        if (!byClass.containsKey(type)) {
          gpu.withContext(
              () -> youngestFirst.push(Objects.requireNonNull(maker.apply(gpu), "attachment")));
          byClass.put(type, youngestFirst.peek());
        }
        known = byClass.get(type);
      } finally {
        lock.unlock();
      }
    }
    return type.cast(known);
  }

  /** Closes each, and then throws the first failure. After a reset their handles are gone. */
  void close(Context context) {
    lock.lock();
    try {
      isClosed = true;
      Deque<Exception> failures = new ArrayDeque<>();
      while (!youngestFirst.isEmpty()) {
        AutoCloseable attachment = youngestFirst.pop();
        context.cleanUp(
            () -> {
              try {
                attachment.close();
              } catch (Exception failure) {
                failures.add(failure);
              }
            });
      }
      byClass.clear();
      if (!failures.isEmpty() && !context.isLost()) {
        throw new IllegalStateException("An attachment failed to close", failures.peek());
      }
    } finally {
      lock.unlock();
    }
  }
}
