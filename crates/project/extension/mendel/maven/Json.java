package mendel.maven;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Writes maps, collections and null as JSON, and anything else as a string. */
final class Json {
  private Json() {}

  static Map<Object, Object> object(Object... keysAndValues) {
    Map<Object, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  static String text(Object value) {
    if (value instanceof Map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        members.add(text(entry.getKey()) + ":" + text(entry.getValue()));
      }
      return members.toString();
    }
    if (value instanceof Collection) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      for (Object item : (Collection<?>) value) {
        items.add(text(item));
      }
      return items.toString();
    }
    return value == null ? "null" : quoted(value.toString());
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (c < ' ') {
        quoted.append(c < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }
}
