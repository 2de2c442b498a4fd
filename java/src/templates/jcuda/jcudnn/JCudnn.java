package jcuda.jcudnn;

/**
 * Calls of cuDNN, which take what their namesakes in NVIDIA's manual take. An output is an object
 * that is filled, or element 0 of an array. A status is one of {@link cudnnStatus}.
 */
@SuppressWarnings("deprecation")
public class JCudnn {
  /** The least epsilon of a batch normalization. */
  public static final double CUDNN_BN_MIN_EPSILON = 0.0;

  // The generator adds its members here.
}
