import java.io.*;
import java.lang.reflect.*;
import java.math.*;
import java.util.*;

/** Reads lines of a method's name in Cases and its arguments, and prints each result. */
public class Oracle {
  public static void main(String[] unused) throws Exception {
    Map<String, Method> methods = new HashMap<>();
    for (Method method : Class.forName("Cases").getDeclaredMethods()) {
      methods.put(method.getName(), method);
    }
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    try (PrintWriter out = new PrintWriter(System.out)) {
      for (String line; (line = in.readLine()) != null; ) {
        String[] words = line.split(" ");
        Object[] arguments = Arrays.stream(words).skip(1).map(Oracle::decode).toArray();
        try {
          out.println(encode(methods.get(words[0]).invoke(null, arguments)));
        } catch (InvocationTargetException thrown) {
          out.println("throws");
        }
      }
    }
  }

  static Object decode(String word) {
    String body = word.substring(1);
    switch (word.charAt(0)) {
      case 'Z':
        return Boolean.valueOf(body);
      case 'I':
        return Integer.valueOf(body);
      case 'J':
        return Long.valueOf(body);
      case 'F':
        return Float.intBitsToFloat(Integer.parseInt(body));
      case 'D':
        return Double.longBitsToDouble(Long.parseLong(body));
      case 'M':
        return new BigDecimal(body);
      default:
        StringBuilder text = new StringBuilder();
        for (String unit : body.isEmpty() ? new String[0] : body.split(",")) {
          text.append((char) Integer.parseInt(unit));
        }
        return text.toString();
    }
  }

  static String encode(Object value) {
    if (value instanceof String) {
      StringBuilder units = new StringBuilder("S");
      ((String) value).chars().forEach(unit -> units.append(unit).append(','));
      return units.toString();
    }
    if (value instanceof Float) return "F" + Float.floatToIntBits((Float) value);
    if (value instanceof Double) return "D" + Double.doubleToLongBits((Double) value);
    if (value instanceof Character) return "I" + (int) (Character) value;
    if (value instanceof BigDecimal) return "M" + value;
    return (value instanceof Boolean ? "Z" : value instanceof Long ? "J" : "I") + value;
  }

  // What follows gives meaning to the functions that the printer makes up.

  static int compareL(double a, double b) {
    return a > b ? 1 : a == b ? 0 : -1;
  }

  static int compareG(double a, double b) {
    return -compareL(b, a);
  }

  static boolean isInt(String text) {
    return succeeds(() -> Integer.parseInt(text));
  }

  static boolean isLong(String text) {
    return succeeds(() -> Long.parseLong(text));
  }

  static boolean isFloat(String text) {
    return succeeds(() -> Float.parseFloat(text));
  }

  static boolean isDouble(String text) {
    return succeeds(() -> Double.parseDouble(text));
  }

  static boolean isDecimal(String text) {
    return succeeds(() -> new BigDecimal(text));
  }

  static boolean succeeds(Runnable parser) {
    try {
      parser.run();
      return true;
    } catch (NumberFormatException malformed) {
      return false;
    }
  }
}
