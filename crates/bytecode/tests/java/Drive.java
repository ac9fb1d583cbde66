import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import mendel.probe.Probe;

/** Runs one scenario twice and prints the second recording, so that leftovers would show. */
public class Drive {
  public static void main(String[] args) throws Exception {
    Method scenario = Class.forName(args[0]).getDeclaredMethod(args[1]);
    Probe.watch(words(args[2]), words(args[3]), Long.parseLong(args[4]));
    Map<String, Object> recording = null;
    for (int run = 0; run < 2; run++) {
      try {
        scenario.invoke(null);
      } catch (InvocationTargetException expected) {
        // The recording tells the test about it.
      }
      recording = Probe.drain();
    }
    System.out.println(json(recording));
  }

  static List<String> words(String list) {
    return Arrays.asList(list.split(","));
  }

  static String json(Object value) {
    if (value instanceof Map) {
      StringJoiner object = new StringJoiner(",", "{", "}");
      ((Map<?, ?>) value).forEach((key, item) -> object.add(json(key) + ":" + json(item)));
      return object.toString();
    }
    if (value instanceof List) {
      StringJoiner array = new StringJoiner(",", "[", "]");
      ((List<?>) value).forEach(item -> array.add(json(item)));
      return array.toString();
    }
    if (value instanceof String) {
      StringBuilder text = new StringBuilder("\"");
      for (char c : ((String) value).toCharArray()) {
        boolean isPlain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
        text.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
      }
      return text + "\"";
    }
    return String.valueOf(value);
  }
}
