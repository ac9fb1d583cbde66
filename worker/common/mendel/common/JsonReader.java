package mendel.common;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the JSON that Mendel sends: well formed, without white space, with whole numbers only. */
final class JsonReader {
  private final String text;
  private int at;

  JsonReader(String text) {
    this.text = text;
  }

  Object value() {
    switch (text.charAt(at)) {
      case '{':
        return object();
      case '[':
        return array();
      case '"':
        return string();
      case 't':
        at += "true".length();
        return true;
      case 'f':
        at += "false".length();
        return false;
      case 'n':
        at += "null".length();
        return null;
      default:
        return number();
    }
  }

  private Message object() {
    Map<String, Object> fields = new HashMap<>();
    at++;
    while (continuesBefore('}')) {
      String name = string();
      at++;
      fields.put(name, value());
    }
    return new Message(fields);
  }

  private List<Object> array() {
    List<Object> items = new ArrayList<>();
    at++;
    while (continuesBefore(']')) {
      items.add(value());
    }
    return items;
  }

  private boolean continuesBefore(char bracket) {
    char c = text.charAt(at);
    if (c == ',' || c == bracket) {
      at++;
    }
    return c != bracket;
  }

  private String string() {
    StringBuilder out = new StringBuilder();
    int plain = ++at;
    for (char c; (c = text.charAt(at++)) != '"'; ) {
      if (c == '\\') {
        out.append(text, plain, at - 1).append(escaped());
        plain = at;
      }
    }
    return out.append(text, plain, at - 1).toString();
  }

  private char escaped() {
    char c = text.charAt(at++);
    if (c == 'u') {
      at += 4;
      return (char) Integer.parseInt(text.substring(at - 4, at), 16);
    }
    int control = "bfnrt".indexOf(c);
    return control < 0 ? c : "\b\f\n\r\t".charAt(control);
  }

  private Long number() {
    int start = at++;
    while (Character.isDigit(text.charAt(at))) {
      at++;
    }
    return Long.valueOf(text.substring(start, at));
  }
}
