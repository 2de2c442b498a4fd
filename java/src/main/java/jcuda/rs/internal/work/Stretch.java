package jcuda.rs.internal.work;

import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Some bytes of a block, and the steps that may still be using all of them. A step drops those that
 * it stands for, so a loop keeps one entry.
 */
final class Stretch {
  private static final int FEW = 8;

  final long from;
  long to;

  // A list for each mode, the newest first, so that readers need not look at each other.
  private Entry reads;
  private Entry writes;
  private Entry unordered;

  /** How many more entries may come before those that are done are looked for. */
  private int untilPruning = FEW;

  private static final class Entry {
    Ticket ticket;
    Entry next;

    Entry(Ticket ticket, Entry next) {
      this.ticket = ticket;
      this.next = next;
      ticket.mentions++;
    }

    void passTo(Ticket successor) {
      ticket.mentions--;
      ticket = successor;
      successor.mentions++;
    }
  }

  Stretch(long from, long to) {
    this.from = from;
    this.to = to;
  }

  /** Ends it at a byte, and returns the rest, which has the same steps. */
  Stretch splitAt(long at) {
    prune();
    Stretch rest = new Stretch(at, to);
    to = at;
    rest.reads = copy(reads);
    rest.writes = copy(writes);
    rest.unordered = copy(unordered);
    return rest;
  }

  private static Entry copy(Entry entry) {
    Entry first = null;
    for (Entry last = null; entry != null; entry = entry.next) {
      Entry copy = new Entry(entry.ticket, null);
      last = last == null ? (first = copy) : (last.next = copy);
    }
    return first;
  }

  /** Takes over the bytes that follow it, if they have the same steps. Returns whether it has. */
  boolean absorbs(Stretch next) {
    if (prune() != next.prune()
        || !areAlike(reads, next.reads)
        || !areAlike(writes, next.writes)
        || !areAlike(unordered, next.unordered)) {
      return false;
    }
    forget(next.reads);
    forget(next.writes);
    forget(next.unordered);
    to = next.to;
    return true;
  }

  private static boolean areAlike(Entry one, Entry other) {
    while (one != null && other != null && one.ticket == other.ticket) {
      one = one.next;
      other = other.next;
    }
    return one == other;
  }

  /** Does what {@link History#add} does, for these bytes. */
  void add(Ticket ticket, Mode mode, boolean replaces, Consumer<Ticket> earlier) {
    name(writes, earlier);
    if (mode != Mode.READ) {
      name(reads, earlier);
    }
    if (mode != Mode.UNORDERED) {
      name(unordered, earlier);
    }
    if (mode.isExclusive() && replaces) {
      replaceAllBy(ticket);
    } else if (mode.isExclusive()) {
      pruneNowAndThen();
      writes = new Entry(ticket, writes);
    } else if (!renew(mode == Mode.READ ? reads : unordered, ticket)) {
      pruneNowAndThen();
      if (mode == Mode.READ) {
        reads = new Entry(ticket, reads);
      } else {
        unordered = new Entry(ticket, unordered);
      }
    }
  }

  private static void name(Entry entry, Consumer<Ticket> earlier) {
    for (; entry != null; entry = entry.next) {
      if (!entry.ticket.isKnownDone()) {
        earlier.accept(entry.ticket);
      }
    }
  }

  private void replaceAllBy(Ticket ticket) {
    if (reads != null || unordered != null) {
      forget(reads);
      forget(unordered);
      reads = unordered = null;
    }
    if (writes != null && writes.next == null) {
      writes.passTo(ticket);
    } else {
      forget(writes);
      writes = new Entry(ticket, null);
    }
  }

  private static void forget(Entry entry) {
    for (; entry != null; entry = entry.next) {
      entry.ticket.mentions--;
    }
  }

  /** Lets the step stand for a recent one on the same stream. */
  private static boolean renew(Entry entry, Ticket ticket) {
    for (int i = 0; i < FEW && entry != null; i++, entry = entry.next) {
      if (entry.ticket.leads(ticket.timeline)) {
        entry.passTo(ticket);
        return true;
      }
    }
    return false;
  }

  private void pruneNowAndThen() {
    if (--untilPruning == 0) {
      untilPruning = FEW + prune();
    }
  }

  /** Drops the entries that are known to be done, and returns how many are left. */
  int prune() {
    reads = withoutDone(reads);
    writes = withoutDone(writes);
    unordered = withoutDone(unordered);
    return length(reads) + length(writes) + length(unordered);
  }

  private static Entry withoutDone(Entry first) {
    while (first != null && first.ticket.isKnownDone()) {
      first = first.next;
    }
    for (Entry kept = first; kept != null; kept = kept.next) {
      while (kept.next != null && kept.next.ticket.isKnownDone()) {
        kept.next = kept.next.next;
      }
    }
    return first;
  }

  private static int length(Entry entry) {
    int length = 0;
    for (; entry != null; entry = entry.next) {
      length++;
    }
    return length;
  }

  /** Returns the mode that stands for all its steps. */
  Mode mode() {
    if (writes != null || (reads != null && unordered != null)) {
      return Mode.WRITE;
    }
    return reads != null ? Mode.READ : Mode.UNORDERED;
  }

  /** Returns whether each step that is not known to be done passes the test. */
  boolean all(Predicate<Ticket> test) {
    return all(writes, test) && all(reads, test) && all(unordered, test);
  }

  private static boolean all(Entry entry, Predicate<Ticket> test) {
    while (entry != null && (entry.ticket.isKnownDone() || test.test(entry.ticket))) {
      entry = entry.next;
    }
    return entry == null;
  }
}
