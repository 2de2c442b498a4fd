package jcuda.nccl;

/**
 * C's struct {@code ncclConfig_t} as {@code NCCL_CONFIG_INITIALIZER} leaves it, without its two
 * names. NCCL chooses the value of each field that is left alone.
 */
public class ncclConfig_t {
  private static final int UNDEFINED = Integer.MIN_VALUE;

  /** With 0, calls return {@link ncclResult#ncclInProgress} where they would wait. */
  public int blocking = UNDEFINED;

  public int cgaClusterSize = UNDEFINED;
  public int minCTAs = UNDEFINED;
  public int maxCTAs = UNDEFINED;
  public int splitShare = UNDEFINED;
  public int trafficClass = UNDEFINED;
  public int collnetEnable = UNDEFINED;
  public int CTAPolicy = UNDEFINED;
  public int shrinkShare = UNDEFINED;
  public int nvlsCTAs = UNDEFINED;
  public int nChannelsPerNetPeer = UNDEFINED;
  public int nvlinkCentricSched = UNDEFINED;

  /** Starts with the defaults. */
  public ncclConfig_t() {}
}
