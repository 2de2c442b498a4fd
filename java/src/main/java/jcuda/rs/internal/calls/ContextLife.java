package jcuda.rs.internal.calls;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;

/** The life of a context, which owns what is made in it. A primary one has one for each reset. */
final class ContextLife extends Life {
  private static final Map<Long, ContextLife> LIVING = new ConcurrentHashMap<>();

  /** Spares most programs the table. */
  private static volatile ContextLife lastUsed;

  final long address;

  /** Whether the address has gone too. That of a primary context stays valid. */
  volatile boolean isDestroyed;

  private ContextLife(long address) {
    super(null);
    this.address = address;
  }

  static ContextLife of(long address) {
    ContextLife life = lastUsed;
    if (life == null || life.address != address || life.hasEnded()) {
      life = LIVING.get(address);
      if (life == null) {
        ContextLife fresh = new ContextLife(address);
        life = LIVING.putIfAbsent(address, fresh);
        life = life == null ? fresh : life;
      }
      lastUsed = life;
    }
    return life;
  }

  /** Whatever had this address before is gone, though other code may have destroyed it. */
  static void created(CUcontext context) {
    ContextLife life = new ContextLife(Lives.valueOf(context));
    ContextLife former = LIVING.put(life.address, life);
    if (former != null) {
      former.end();
    }
    Lives.set(context, life);
  }

  /** Looks first, because CUDA may give the address to another thread at once. */
  static int destroy(CUcontext context) {
    ContextLife life = LIVING.get(Lives.valueOf(context));
    int status = Driver.cuCtxDestroyDirectly(context);
    if (status == 0 && life != null) {
      life.isDestroyed = true;
      life.finish();
    }
    return status;
  }

  static boolean isAnyKnown() {
    return !LIVING.isEmpty();
  }

  /** Runs a call that destroys all that is in the device's primary context. */
  static int resetting(CUdevice device, IntSupplier call) {
    ContextLife life = ofPrimary(device);
    Resets.note();
    int status = call.getAsInt();
    Resets.note();
    if (status == 0 && life != null) {
      life.finish();
    }
    return status;
  }

  /** Only the last release ends a primary context. */
  static int release(CUdevice device) {
    ContextLife life = ofPrimary(device);
    int status = Driver.cuDevicePrimaryCtxReleaseDirectly(device);
    if (status == 0 && life != null && !isActive(device)) {
      life.finish();
    }
    return status;
  }

  private void finish() {
    LIVING.remove(address, this);
    end();
  }

  /** To retain an inactive one would start it. */
  private static ContextLife ofPrimary(CUdevice device) {
    CUcontext primary = new CUcontext();
    if (device == null
        || !isAnyKnown()
        || !isActive(device)
        || Driver.cuDevicePrimaryCtxRetain(primary, device) != 0) {
      return null;
    }
    Driver.cuDevicePrimaryCtxReleaseDirectly(device);
    return LIVING.get(Lives.valueOf(primary));
  }

  private static boolean isActive(CUdevice device) {
    int[] active = {0};
    return Driver.cuDevicePrimaryCtxGetState(device, new int[1], active) == 0 && active[0] != 0;
  }
}
