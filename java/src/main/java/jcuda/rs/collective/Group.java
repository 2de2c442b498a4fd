package jcuda.rs.collective;

import static jcuda.nccl.ncclResult.ncclSuccess;
import static jcuda.rs.internal.calls.Nccl.ncclGroupEnd;
import static jcuda.rs.internal.calls.Nccl.ncclGroupStart;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcuda.CudaException;
import jcuda.rs.Access;
import jcuda.rs.GpuArray;

/** Operations that are queued as one, on the streams of all their communicators. */
final class Group {
  private static final ThreadLocal<List<Operation>> COLLECTING = new ThreadLocal<>();

  /** Every thread takes its turn at the communicators in this order, so none wait in a circle. */
  private final TreeMap<Communicator, List<Operation>> parts =
      new TreeMap<>(Comparator.comparingLong(each -> each.serial));

  private final Map<Link, Access.Scope> scopes = new LinkedHashMap<>();
  private final List<Operation> linked = new ArrayList<>();
  private final String name;

  private Group(List<Operation> operations) {
    name = operations.size() == 1 ? operations.get(0).name : "a group of " + operations.size();
    for (Operation operation : operations) {
      parts.computeIfAbsent(operation.owner, owner -> new ArrayList<>()).add(operation);
      for (Operation other : operations) {
        if (other != operation && operation.writesWhatIsUsedBy(other)) {
          throw new IllegalArgumentException(
              String.format(
                  "A group has no order, so its %s cannot write %s while its %s uses that",
                  operation.name, operation.to, other.name));
        }
      }
    }
  }

  /** Queues the operation, or keeps it for the end of the thread's group. */
  static void add(Operation operation) {
    List<Operation> collected = COLLECTING.get();
    if (collected != null) {
      collected.add(operation);
    } else {
      new Group(Collections.singletonList(operation)).queue();
    }
  }

  /** NCCL hears of nothing until the code has returned, so code that throws leaves no trace. */
  static void collect(Runnable code) {
    List<Operation> collected = collected(code);
    List<Operation> outer = COLLECTING.get();
    if (outer != null) {
      outer.addAll(collected);
    } else if (!collected.isEmpty()) {
      new Group(collected).queue();
    }
  }

  /** Does the same, and takes no notice of a group that the thread is within. */
  static void queueNow(Runnable code) {
    new Group(collected(code)).queue();
  }

  private static List<Operation> collected(Runnable code) {
    List<Operation> outer = COLLECTING.get();
    List<Operation> collected = new ArrayList<>();
    COLLECTING.set(collected);
    try {
      code.run();
    } finally {
      COLLECTING.set(outer);
    }
    return collected;
  }

  static void requireNone(String call) {
    if (COLLECTING.get() != null) {
      throw new IllegalStateException(call + " cannot be part of a group, since it waits");
    }
  }

  private void queue() {
    enter(parts.firstEntry());
  }

  /** Nests one access for each communicator, so that NCCL is called within them all. */
  private void enter(Map.Entry<Communicator, List<Operation>> part) {
    if (part == null) {
      queueLinked();
      return;
    }
    Communicator owner = part.getKey();
    if (owner.link == null) {
      copyAlone(owner, part.getValue());
      enter(parts.higherEntry(owner));
      return;
    }
    Access access = owner.link.access();
    part.getValue().forEach(operation -> operation.addTo(access));
    linked.addAll(part.getValue());
    access.run(
        scope -> {
          scopes.put(owner.link, scope);
          enter(parts.higherEntry(owner));
        });
  }

  private void queueLinked() {
    for (Link link : scopes.keySet()) {
      link.requireWorking();
    }
    try {
      scopes.forEach((link, scope) -> link.begin(scope, name));
      // If a call for several communicators fails, NCCL aborts their earlier operations unasked.
      boolean isJoint = scopes.size() > 1;
      scopes.keySet().forEach(link -> link.setOnTrial(isJoint));
      callNccl();
      scopes.keySet().forEach(link -> link.setOnTrial(false));
      scopes.forEach(Link::finish);
    } catch (RuntimeException | Error failure) {
      // NCCL's own thread may still be about to launch, with arrays that only the scopes hold.
      CudaException reason = Link.failureOf(name, failure);
      scopes.keySet().forEach(link -> link.fail(reason));
      scopes.keySet().forEach(Link::awaitEnd);
      throw failure;
    }
  }

  private void callNccl() {
    Deque<Link> locked = new ArrayDeque<>();
    try {
      for (Link link : scopes.keySet()) {
        link.lock();
        locked.push(link);
      }
      if (!locked.isEmpty()) {
        locked.peek().check(name, linked.size() == 1 ? call(linked.get(0)) : callAll());
        locked.forEach(link -> link.awaitQueued(name));
      }
    } finally {
      locked.forEach(Link::unlock);
    }
  }

  private int callAll() {
    int status = ncclGroupStart();
    if (status == ncclSuccess) {
      try {
        linked.forEach(this::call);
      } finally {
        // This has the first failure of the calls too.
        status = ncclGroupEnd();
      }
    }
    return status;
  }

  private int call(Operation operation) {
    Link link = operation.owner.link;
    return operation.queue(scopes.get(link), link.comm);
  }

  /** With one rank each collective is a copy, and so is a send with its receive. */
  private static void copyAlone(Communicator owner, List<Operation> operations) {
    List<GpuArray<?>> sent = new ArrayList<>();
    List<GpuArray<?>> received = new ArrayList<>();
    for (Operation operation : operations) {
      if (operation.from == null || operation.to == null) {
        (operation.to == null ? sent : received)
            .add(operation.to == null ? operation.from : operation.to);
      } else if (!operation.from.overlaps(operation.to)) {
        owner.stream().copy(operation.from, operation.to);
      }
    }
    if (sent.size() != received.size()) {
      throw new IllegalArgumentException(
          "A rank that sends to itself must receive as often, in the same group");
    }
    for (int i = 0; i < sent.size(); i++) {
      owner.stream().copy(sent.get(i), received.get(i));
    }
  }
}
