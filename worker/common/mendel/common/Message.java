package mendel.common;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON object that Mendel sent, with its fields by type. */
public final class Message {
  private final Map<String, Object> fields;

  Message(Map<String, Object> fields) {
    this.fields = fields;
  }

  /** Builds an object to send back, from names and values in turn. */
  public static Map<String, Object> of(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }

  public boolean has(String name) {
    return fields.get(name) != null;
  }

  public Iterable<String> names() {
    return fields.keySet();
  }

  public String text(String name) {
    return (String) fields.get(name);
  }

  public long number(String name) {
    return (Long) fields.get(name);
  }

  public boolean flag(String name) {
    return (Boolean) fields.get(name);
  }

  public Message object(String name) {
    return (Message) fields.get(name);
  }

  public List<String> texts(String name) {
    return list(name, String.class);
  }

  public List<Long> numbers(String name) {
    return list(name, Long.class);
  }

  public List<Message> objects(String name) {
    return list(name, Message.class);
  }

  private <T> List<T> list(String name, Class<T> type) {
    List<T> items = new ArrayList<>();
    for (Object item : (List<?>) fields.get(name)) {
      items.add(type.cast(item));
    }
    return items;
  }
}
