package jcuda.driver;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import jcuda.rs.internal.calls.Support;

/**
 * Options for the driver's compiler and linker, by their {@link CUjit_option}. A call writes its
 * logs and other results back into this object.
 */
public final class JITOptions {
  private final Map<Integer, Object> map = new LinkedHashMap<>();

  /** Starts with no option. */
  public JITOptions() {}

  /** The natives call this too. */
  int[] getKeys() {
    int[] keys = new int[map.size()];
    int count = 0;
    for (int key : map.keySet()) {
      keys[count++] = key;
    }
    return keys;
  }

  /** Removes an option. */
  public void remove(int key) {
    map.remove(key);
  }

  /** Adds an option that has no value. */
  public void put(int key) {
    map.put(key, null);
  }

  /** Sets an option. */
  public void putInt(int key, int value) {
    map.put(key, value);
  }

  /** Sets an option. */
  public void putFloat(int key, float value) {
    map.put(key, value);
  }

  /** Sets the array that receives a log. */
  public void putBytes(int key, byte[] value) {
    map.put(key, value);
  }

  /** Returns the value, or 0 if it is no int. */
  public int getInt(int key) {
    return valueOr(key, Integer.class, 0);
  }

  /** Returns the value, or 0 if it is no float. */
  public float getFloat(int key) {
    return valueOr(key, Float.class, 0f);
  }

  /** Returns the array, or null if there is none. */
  public byte[] getBytes(int key) {
    return valueOr(key, byte[].class, null);
  }

  /** Returns the text in the array, or null if there is no array. */
  public String getString(int key) {
    return Support.text(getBytes(key));
  }

  @Override
  public String toString() {
    return listed(new StringJoiner(",", "JITOptions[", "]"));
  }

  /** Returns the options, each on a line of its own. */
  public String toFormattedString() {
    return listed(new StringJoiner("\n    ", "JITOptions:\n    ", ""));
  }

  private <T> T valueOr(int key, Class<T> type, T otherwise) {
    Object value = map.get(key);
    return type.isInstance(value) ? type.cast(value) : otherwise;
  }

  private String listed(StringJoiner list) {
    map.forEach(
        (key, value) ->
            list.add(
                CUjit_option.stringFor(key)
                    + "="
                    + (value instanceof byte[] ? getString(key) : value)));
    return list.toString();
  }
}
