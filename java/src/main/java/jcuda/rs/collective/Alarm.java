package jcuda.rs.collective;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * How a rank tells the others that it gives up, which NCCL does not do. An aborted kernel of NCCL's
 * stops waiting and passes on whatever it has, so its peers end well, with wrong values.
 *
 * <p>Hence a rank raises the alarm before it aborts, and trusts an operation only if it has heard
 * none after that ended. The system takes the message even for a process that stands still.
 */
final class Alarm {
  /** The key, and then the reason. */
  private static final int MESSAGE_BYTES = 1024;

  /** A rank that has not hung up by then stands still, and finds the message when it goes on. */
  private static final long ANSWER_NANOS = SECONDS.toNanos(1);

  private static final long NAP_NANOS = MILLISECONDS.toNanos(1);
  private static final int MOST_STRANGERS = 16;

  private final int rank;
  private final int size;
  private final Deque<Call> incoming = new ArrayDeque<>();
  private volatile List<Door> others = Collections.emptyList();
  private ServerSocketChannel listener;
  private Door own;
  private boolean isClosed;
  private String heard;

  Alarm(int rank, int size) {
    this.rank = rank;
    this.size = size;
  }

  /** Begins to listen, and returns what the others need for {@link #learn}. */
  synchronized byte[] open(InetAddress address) throws IOException {
    if (isClosed) {
      throw new IOException("it has been given up");
    }
    listener = ServerSocketChannel.open();
    listener
        .bind(new InetSocketAddress(address, 0), size + MOST_STRANGERS)
        .configureBlocking(false);
    own = new Door((InetSocketAddress) listener.getLocalAddress(), new SecureRandom().nextLong());
    return own.toBytes(rank);
  }

  synchronized void learn(byte[] allDoors) throws IOException {
    List<Door> doors = new ArrayList<>();
    for (int other = 0; other < size; other++) {
      if (other != rank) {
        doors.add(own.another(allDoors, other));
      }
    }
    others = doors;
  }

  /** Returns the reason of a rank that has given up, or null. It does not wait. */
  synchronized String listen() {
    if (heard == null && own != null && !isClosed) {
      // Java 8 closes a channel that an interrupted thread uses.
      boolean wasInterrupted = Thread.interrupted();
      try {
        takeCalls();
      } catch (IOException deaf) {
        heard = "Rank " + rank + " cannot hear the others: " + deaf;
      } finally {
        if (wasInterrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
    return heard;
  }

  private void takeCalls() throws IOException {
    incoming.removeIf(this::isRead);
    for (SocketChannel channel; heard == null && (channel = listener.accept()) != null; ) {
      Call call = new Call(channel);
      if (!isRead(call)) {
        incoming.add(call);
      }
      if (incoming.size() > size + MOST_STRANGERS) {
        hangUp(incoming.poll().channel);
      }
    }
  }

  private boolean isRead(Call call) {
    ByteBuffer message = call.message;
    try {
      if (call.channel.read(message) >= 0 && message.hasRemaining()) {
        return false;
      }
    } catch (IOException broken) {
      // What has come of it may still have the key.
    }
    if (message.position() >= Long.BYTES && message.getLong(0) == own.key) {
      heard = new String(message.array(), Long.BYTES, MESSAGE_BYTES - Long.BYTES, UTF_8).trim();
    }
    hangUp(call.channel);
    return true;
  }

  /**
   * Returns when each other rank has the reason or is gone, or after the time for a silent machine.
   */
  void raise(String reason, long patienceNanos) {
    byte[] text = reason.getBytes(UTF_8);
    List<Call> calls = new ArrayList<>();
    for (Door door : others) {
      SocketChannel channel = null;
      try {
        channel = SocketChannel.open();
        Call call = new Call(channel);
        call.message
            .putLong(door.key)
            .put(text, 0, Math.min(text.length, call.message.remaining()));
        call.message.clear();
        channel.connect(door.address);
        calls.add(call);
      } catch (IOException gone) {
        hangUp(channel);
      }
    }
    // Naps are counted, since a pause of this process must not use the time up.
    for (long naps = Math.max(patienceNanos, ANSWER_NANOS) / NAP_NANOS;
        naps > 0 && !calls.isEmpty();
        naps--) {
      calls.removeIf(Alarm::isDelivered);
      LockSupport.parkNanos(NAP_NANOS);
    }
    calls.forEach(call -> hangUp(call.channel));
  }

  private static boolean isDelivered(Call call) {
    try {
      if (!call.channel.finishConnect()) {
        return false;
      }
      if (call.message.hasRemaining()) {
        call.channel.write(call.message);
        call.writtenAt = System.nanoTime();
        return false;
      }
      boolean hasHungUp = call.channel.read(ByteBuffer.allocate(1)) < 0;
      if (!hasHungUp && System.nanoTime() - call.writtenAt < ANSWER_NANOS) {
        return false;
      }
    } catch (IOException gone) {
      // A rank listens for as long as it has an operation to judge.
    }
    hangUp(call.channel);
    return true;
  }

  /** Stops listening. The alarm can still be raised. */
  synchronized void close() {
    isClosed = true;
    incoming.forEach(call -> hangUp(call.channel));
    hangUp(listener);
  }

  private static void hangUp(Closeable channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException closedAnyway) {
      // Nothing is left to do with it.
    }
  }

  private static final class Call {
    final SocketChannel channel;
    final ByteBuffer message = ByteBuffer.allocate(MESSAGE_BYTES);
    long writtenAt;

    Call(SocketChannel channel) throws IOException {
      this.channel = channel;
      channel.configureBlocking(false);
    }
  }
}
