package mendel.common;

import java.util.Map;

/** Writes maps, iterables, int arrays, strings, numbers, booleans and nulls as one line of JSON. */
final class JsonWriter {
  private final StringBuilder out = new StringBuilder();

  private JsonWriter() {}

  static String line(Object value) {
    JsonWriter writer = new JsonWriter();
    writer.value(value);
    return writer.out.append('\n').toString();
  }

  private void value(Object value) {
    if (value instanceof String) {
      string((String) value);
    } else if (value instanceof Map) {
      out.append('{');
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        string((String) entry.getKey());
        out.append(':');
        value(spelled(entry.getKey(), entry.getValue()));
        out.append(',');
      }
      close('}');
    } else if (value instanceof Iterable) {
      out.append('[');
      for (Object item : (Iterable<?>) value) {
        value(item);
        out.append(',');
      }
      close(']');
    } else if (value instanceof int[]) {
      out.append('[');
      for (int item : (int[]) value) {
        out.append(item).append(',');
      }
      close(']');
    } else {
      out.append(value);
    }
  }

  /**
   * UTF-8 cannot carry a lone surrogate. In the fields that hold a program's own strings, such a
   * string travels as its code units; elsewhere the surrogate becomes a question mark.
   */
  private static Object spelled(Object field, Object value) {
    if (value instanceof String && (field.equals("text") || field.equals("message"))) {
      String text = (String) value;
      for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
        if (Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
          return text.chars().toArray();
        }
      }
    }
    return value;
  }

  private void close(char bracket) {
    if (out.charAt(out.length() - 1) == ',') {
      out.setLength(out.length() - 1);
    }
    out.append(bracket);
  }

  private void string(String text) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        out.append('\\').append(c);
      } else if (c < ' ') {
        out.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
      } else {
        out.append(c);
      }
    }
    out.append('"');
  }
}
