package jcuda.rs.internal.calls;

import static jcuda.rs.internal.calls.LaunchBlock.NOT_LAUNCHED;

import jcuda.LogLevel;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUlaunchAttribute;
import jcuda.driver.CUlaunchAttributeID;
import jcuda.driver.CUlaunchAttributeValue;
import jcuda.driver.CUlaunchAttributeValue_clusterDim;
import jcuda.driver.CUlaunchConfig;
import jcuda.driver.CUstream;

/**
 * Sends the usual launches through a {@link LaunchBlock}. The general way does all the refusing.
 */
final class Launches {
  /** From this level on the natives must name the call that the program made. */
  private static final int TRACE = LogLevel.LOG_TRACE.ordinal();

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
    LaunchBlock block = LaunchBlock.take();
    block.shape(gx, gy, gz, bx, by, bz, shared);
    return launch(block, true, f, stream, parameters);
  }

  static int configured(CUlaunchConfig c, CUfunction f, Pointer parameters) {
    if (c == null) {
      return NOT_LAUNCHED;
    }
    LaunchBlock block = LaunchBlock.take();
    block.shape(
        c.gridDimX,
        c.gridDimY,
        c.gridDimZ,
        c.blockDimX,
        c.blockDimY,
        c.blockDimZ,
        c.sharedMemBytes);
    block.configured();
    CUlaunchAttribute[] attributes = c.attrs;
    int count = c.numAttrs;
    int most = attributes == null ? 0 : Math.min(attributes.length, LaunchBlock.MOST_ATTRIBUTES);
    boolean isUsual = count >= 0 && count <= most;
    for (int i = 0; isUsual && i < count; i++) {
      isUsual = add(attributes[i], block);
    }
    return launch(block, isUsual, f, c.hStream, parameters);
  }

  private static int launch(
      LaunchBlock block, boolean isUsual, CUfunction f, CUstream stream, Pointer parameters) {
    boolean isAlive = f != null && !Lives.hasEnded(f) && !Lives.hasEnded(stream);
    if (isUsual && isAlive && Driver.logLevel < TRACE && block.setParameters(parameters)) {
      // A launch leaves the context as it is.
      VirtualThread.enter();
      return block.launch(0, Lives.valueOf(f), Lives.valueOf(stream));
    }
    block.release();
    return NOT_LAUNCHED;
  }

  /** Returns false for an attribute that is not just a number or a cluster's size. */
  private static boolean add(CUlaunchAttribute attribute, LaunchBlock block) {
    CUlaunchAttributeValue value = attribute == null ? null : attribute.value;
    int id = value == null ? -1 : attribute.id;
    int number;
    switch (id) {
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        CUlaunchAttributeValue_clusterDim size = value.clusterDim;
        if (size != null) {
          block.cluster(size.x, size.y, size.z);
        }
        return size != null;
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        number = value.clusterSchedulingPolicyPreference;
        break;
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        number = value.cooperative;
        break;
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
        number = value.programmaticStreamSerializationAllowed;
        break;
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PRIORITY:
        number = value.priority;
        break;
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
        number = value.memSyncDomain;
        break;
      case CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        number = value.sharedMemCarveout;
        break;
      default:
        return false;
    }
    block.attribute(id, number, 0, 0);
    return true;
  }
}
