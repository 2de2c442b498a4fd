package jcuda.jcublas;

/** Receives the log of cuBLAS. */
public interface cublasLogCallback {
  /** Takes one message. */
  void call(String message);
}
