package jcuda;

/** A failed call of CUDA or of one of its libraries. */
public class CudaException extends RuntimeException {
  /** What {@link #getStatus} gives when no call's status caused the exception. */
  public static final int NO_STATUS = -1;

  private static final long serialVersionUID = 1587809813906124159L;

  private final int status;

  /** Makes an exception without a status. */
  public CudaException(String message) {
    super(message);
    status = NO_STATUS;
  }

  /** Makes an exception that has its cause's status, if that has one. */
  public CudaException(String message, Throwable cause) {
    super(message, cause);
    status = cause instanceof CudaException ? ((CudaException) cause).status : NO_STATUS;
  }

  /** Makes an exception for a call that returned this status. */
  public CudaException(int status, String message) {
    super(message);
    this.status = status;
  }

  /**
   * Returns the status of the call that failed, such as a {@code CUresult} or a {@code
   * cublasStatus}, or {@link #NO_STATUS}.
   */
  public int getStatus() {
    return status;
  }
}
