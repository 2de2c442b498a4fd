package jcuda.driver;

import static jcuda.KernelWords.UNCOMMON;
import static jcuda.KernelWords.valueOf;
import static jcuda.KernelWords.word;

import jcuda.KernelWords;
import jcuda.NativePointerObject;
import jcuda.Pointer;

/** The short way to launch: all is read in Java and passed as numbers, so no JNI call is left. */
final class Launches {
  /** The result of a launch that must take the general way. CUDA has no such status. */
  static final int NOT_LAUNCHED = -1;

  // The native has the same figures.
  private static final int WORDS = 16;
  private static final int ATTRIBUTES = 3;
  private static final int WITHOUT_CONFIG = -1;

  /** The trace names the call that the program made, and its arguments. */
  static boolean isTraced;

  private Launches() {}

  static int plain(
      CUfunction f,
      int gx,
      int gy,
      int gz,
      int bx,
      int by,
      int bz,
      int shared,
      CUstream stream,
      Pointer parameters) {
    return launch(f, gx, gy, gz, bx, by, bz, shared, stream, parameters, null, WITHOUT_CONFIG);
  }

  static int configured(CUlaunchConfig c, CUfunction f, Pointer parameters) {
    if (c == null) {
      return NOT_LAUNCHED;
    }
    CUlaunchAttribute[] attributes = c.attrs;
    int count = c.numAttrs;
    if (count < 0 || count > Math.min(ATTRIBUTES, attributes == null ? 0 : attributes.length)) {
      return NOT_LAUNCHED;
    }
    return launch(
        f,
        c.gridDimX,
        c.gridDimY,
        c.gridDimZ,
        c.blockDimX,
        c.blockDimY,
        c.blockDimZ,
        c.sharedMemBytes,
        c.hStream,
        parameters,
        attributes,
        count);
  }

  private static int launch(
      CUfunction f,
      int gx,
      int gy,
      int gz,
      int bx,
      int by,
      int bz,
      int shared,
      CUstream stream,
      Pointer parameters,
      CUlaunchAttribute[] a,
      int count) {
    NativePointerObject[] p = KernelWords.entriesOf(parameters);
    if (f == null || p == null || p.length > WORDS || isTraced) {
      return NOT_LAUNCHED;
    }
    return launchNative(
        valueOf(f),
        gx,
        gy,
        gz,
        bx,
        by,
        bz,
        shared,
        stream == null ? 0 : valueOf(stream),
        p.length,
        word(p, 0),
        word(p, 1),
        word(p, 2),
        word(p, 3),
        word(p, 4),
        word(p, 5),
        word(p, 6),
        word(p, 7),
        word(p, 8),
        word(p, 9),
        word(p, 10),
        word(p, 11),
        word(p, 12),
        word(p, 13),
        word(p, 14),
        word(p, 15),
        count,
        count > 0 ? head(a[0]) : 0,
        count > 0 ? value(a[0]) : 0,
        count > 1 ? head(a[1]) : 0,
        count > 1 ? value(a[1]) : 0,
        count > 2 ? head(a[2]) : 0,
        count > 2 ? value(a[2]) : 0);
  }

  /** The attribute's id, and above it the third int of its value, which only a cluster has. */
  private static long head(CUlaunchAttribute attribute) {
    if (attribute == null || attribute.value == null) {
      return UNCOMMON;
    }
    CUlaunchAttributeValue_clusterDim cluster = attribute.value.clusterDim;
    int id = attribute.id;
    boolean isCluster = id == CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    return pair(id, isCluster && cluster != null ? cluster.z : 0);
  }

  /** The first two ints of its value. */
  private static long value(CUlaunchAttribute attribute) {
    CUlaunchAttributeValue value = attribute == null ? null : attribute.value;
    switch (value == null ? -1 : attribute.id) {
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        return value.clusterDim == null ? UNCOMMON : pair(value.clusterDim.x, value.clusterDim.y);
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        return pair(value.clusterSchedulingPolicyPreference, 0);
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        return pair(value.cooperative, 0);
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
        return pair(value.programmaticStreamSerializationAllowed, 0);
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PRIORITY:
        return pair(value.priority, 0);
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
        return pair(value.memSyncDomain, 0);
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return pair(value.sharedMemCarveout, 0);
      default:
        return UNCOMMON;
    }
  }

  private static long pair(int low, int high) {
    return (long) high << 32 | low & 0xffffffffL;
  }

  private static native int launchNative(
      long f,
      int gx,
      int gy,
      int gz,
      int bx,
      int by,
      int bz,
      int shared,
      long stream,
      int words,
      long w0,
      long w1,
      long w2,
      long w3,
      long w4,
      long w5,
      long w6,
      long w7,
      long w8,
      long w9,
      long w10,
      long w11,
      long w12,
      long w13,
      long w14,
      long w15,
      int attributes,
      long head0,
      long value0,
      long head1,
      long value1,
      long head2,
      long value2);
}
