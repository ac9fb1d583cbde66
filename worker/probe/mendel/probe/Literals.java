package mendel.probe;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * What a scratch copy of a test passes its literals through. Replay takes these calls for the
 * inputs, and a run can give them other values without a compile.
 */
public final class Literals {
  private static volatile Map<Integer, String> overrides = Collections.emptyMap();

  private Literals() {}

  /** Each value is the text that Java would print for it, by the literal's number. */
  public static void override(Iterable<String> ids, UnaryOperator<String> valueOf) {
    Map<Integer, String> values = new HashMap<>();
    for (String id : ids) {
      values.put(Integer.valueOf(id), valueOf.apply(id));
    }
    overrides = values;
  }

  public static boolean of(int id, boolean value) {
    return overrides.containsKey(id) ? Boolean.parseBoolean(overrides.get(id)) : value;
  }

  public static char of(int id, char value) {
    return overrides.containsKey(id) ? overrides.get(id).charAt(0) : value;
  }

  public static byte of(int id, byte value) {
    return (byte) of(id, (long) value);
  }

  public static short of(int id, short value) {
    return (short) of(id, (long) value);
  }

  public static int of(int id, int value) {
    return (int) of(id, (long) value);
  }

  public static long of(int id, long value) {
    return overrides.containsKey(id) ? Long.parseLong(overrides.get(id)) : value;
  }

  public static float of(int id, float value) {
    return overrides.containsKey(id) ? Float.parseFloat(overrides.get(id)) : value;
  }

  public static double of(int id, double value) {
    return overrides.containsKey(id) ? Double.parseDouble(overrides.get(id)) : value;
  }

  public static String of(int id, String value) {
    return overrides.containsKey(id) ? overrides.get(id).intern() : value;
  }
}
