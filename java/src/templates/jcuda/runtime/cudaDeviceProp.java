package jcuda.runtime;

import java.util.Arrays;
import jcuda.rs.internal.calls.Support;

/** C's struct {@code cudaDeviceProp}, whose members have the names that C gives them. */
public class cudaDeviceProp {
  // The generator adds its members here.

  /** Returns the name as text. */
  public String getName() {
    return Support.text(name);
  }

  /** Sets as much of the name as there is room for. */
  public void setName(String text) {
    byte[] bytes = Support.terminated(text);
    Arrays.fill(name, (byte) 0);
    System.arraycopy(bytes, 0, name, 0, Math.min(bytes.length, name.length));
  }
}
