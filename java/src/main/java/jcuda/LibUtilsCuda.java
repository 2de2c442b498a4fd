package jcuda;

/** Loads natives that need CUDA. */
public class LibUtilsCuda {
  private LibUtilsCuda() {}

  /**
   * Does what {@link LibUtils#loadLibrary} does.
   *
   * @throws CudaException on macOS
   */
  public static void loadLibrary(String libraryName, String... dependentLibraryNames) {
    if (LibUtils.calculateOS() == LibUtils.OSType.APPLE) {
      throw new CudaException("Cannot load " + libraryName + ": there is no CUDA 12 for macOS.");
    }
    LibUtils.loadLibrary(libraryName, dependentLibraryNames);
  }
}
