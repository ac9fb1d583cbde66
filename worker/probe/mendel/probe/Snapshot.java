package mendel.probe;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Describes one value as plain data of bounded size. A deep snapshot calls accessors and {@code
 * toString}; a shallow one runs none of the program's code.
 */
final class Snapshot {
  private static final int MAX_DEPTH = 4;
  private static final int CHARS_PER_WEIGHT = 100;
  private static final Map<String, Object> CUT = node("cut");

  private final boolean isDeep;
  private final int maxStringChars;
  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private int itemsLeft;
  private int charsLeft;
  private int weight;
  private boolean askedForMockTest;
  private Method inlineMockTest;

  private Snapshot(boolean isDeep, int items, int maxStringChars) {
    this.isDeep = isDeep;
    this.itemsLeft = items;
    this.maxStringChars = maxStringChars;
    this.charsLeft = 4 * maxStringChars;
  }

  static Snapshot deep() {
    return new Snapshot(true, 2_000, 1 << 20);
  }

  static Snapshot shallow() {
    return new Snapshot(false, 64, 20_000);
  }

  Object take(Object value) {
    return isDeep ? Muting.during(() -> describe(value, 0)) : describe(value, 0);
  }

  /** Describes a fluent assertion as an object whose only part is the value under test. */
  Object takeAssertion(Object assertion, Field subject) {
    try {
      subject.setAccessible(true);
      Map<String, Object> part = new LinkedHashMap<>();
      part.put("name", subject.getName());
      part.put("is_field", true);
      part.put("declared_in", Collections.emptyList());
      part.put("returns", subject.getType().getName());
      part.put("value", take(subject.get(assertion)));
      Object type = TypeNames.of(assertion.getClass());
      return node("object", "class", type, "accessors", Collections.singletonList(part));
    } catch (IllegalAccessException | RuntimeException closed) {
      return CUT;
    }
  }

  /** A rough measure of the memory that the description takes. */
  int weight() {
    return weight;
  }

  private Object describe(Object value, int depth) {
    weight++;
    Object leaf = leaf(value);
    if (leaf != null) {
      return leaf;
    }
    if (depth > MAX_DEPTH || itemsLeft <= 0 || !enclosing.add(value)) {
      return CUT;
    }
    try {
      return composite(value, depth + 1);
    } catch (Throwable failure) {
      // A collection of the program's may throw, and another thread may change any collection.
      return CUT;
    } finally {
      enclosing.remove(value);
    }
  }

  /** Returns null for a value that has parts. */
  private Object leaf(Object value) {
    if (value == null) {
      return node("null");
    } else if (value instanceof String) {
      return admit((String) value) ? node("string", "text", value) : CUT;
    } else if (value instanceof Boolean) {
      return node("boolean", "value", value);
    } else if (value instanceof Character) {
      return node("char", "value", (int) (Character) value);
    } else if (value instanceof Byte) {
      return node("byte", "value", (int) (Byte) value);
    } else if (value instanceof Short) {
      return node("short", "value", (int) (Short) value);
    } else if (value instanceof Integer) {
      return node("int", "value", value);
    } else if (value instanceof Long) {
      return node("long", "value", value);
    } else if (value instanceof Float) {
      return node("float", "text", value.toString());
    } else if (value instanceof Double) {
      return node("double", "text", value.toString());
    } else if (value instanceof Class) {
      return node("class", "class", TypeNames.of((Class<?>) value));
    } else if (value instanceof Enum) {
      Enum<?> constant = (Enum<?>) value;
      Object type = TypeNames.of(constant.getDeclaringClass());
      return node("enum", "class", type, "name", constant.name());
    }
    return null;
  }

  private boolean admit(String text) {
    if (text.length() > Math.min(maxStringChars, charsLeft)) {
      return false;
    }
    charsLeft -= text.length();
    weight += text.length() / CHARS_PER_WEIGHT;
    return true;
  }

  private Object composite(Object value, int depth) throws ReflectiveOperationException {
    Class<?> type = value.getClass();
    if (type.isArray()) {
      List<Object> items = new ArrayList<>();
      for (int i = 0; i < Array.getLength(value) && i <= itemsLeft; i++) {
        items.add(Array.get(value, i));
      }
      Object component = TypeNames.of(type.getComponentType());
      return node("array", "component", component, "items", items(items, depth));
    }
    if (value instanceof Optional) {
      Object content = ((Optional<?>) value).orElse(null);
      return node("optional", "value", content == null ? null : describe(content, depth));
    }
    Object name = TypeNames.of(type);
    if (isDeep ? isStandIn(value) : !Kinds.isSelfContained(type)) {
      return node("object", "class", name);
    }
    if (value instanceof Collection) {
      String kind = value instanceof Set ? "set" : "list";
      return node(kind, "class", name, "items", items((Collection<?>) value, depth));
    }
    if (value instanceof Map) {
      return node("map", "class", name, "entries", entries((Map<?, ?>) value, depth));
    }
    return object(value, depth);
  }

  /** A mock would count our calls among the test's. */
  private boolean isStandIn(Object value) throws ReflectiveOperationException {
    if (TypeNames.isGenerated(value.getClass())) {
      return true;
    }
    if (!askedForMockTest) {
      askedForMockTest = true;
      inlineMockTest = Kinds.inlineMockTest();
    }
    return inlineMockTest != null && (Boolean) inlineMockTest.invoke(null, value);
  }

  private List<Object> items(Collection<?> items, int depth) {
    return sequence(items, CUT, (item, share) -> within(share, item, depth));
  }

  private List<Object> entries(Map<?, ?> map, int depth) {
    // Some maps reuse one entry object, so each is copied before the iterator moves on.
    List<Object[]> pairs = new ArrayList<>();
    Iterator<? extends Map.Entry<?, ?>> entries = map.entrySet().iterator();
    while (pairs.size() <= itemsLeft && entries.hasNext()) {
      Map.Entry<?, ?> entry = entries.next();
      pairs.add(new Object[] {entry.getKey(), entry.getValue()});
    }
    return sequence(
        pairs,
        Arrays.asList(CUT, CUT),
        (pair, share) ->
            Arrays.asList(within(share, pair[0], depth), within(share, pair[1], depth)));
  }

  /** Counts the items first and shares out the rest, so that one large item cuts no others. */
  private <T> List<Object> sequence(
      Collection<T> source, Object cut, BiFunction<T, Integer, Object> describer) {
    List<T> items = new ArrayList<>();
    Iterator<T> iterator = source.iterator();
    while (items.size() < itemsLeft && iterator.hasNext()) {
      items.add(iterator.next());
    }
    boolean isCut = iterator.hasNext();
    itemsLeft -= items.size();
    List<Object> described = new ArrayList<>();
    for (T item : items) {
      int waiting = items.size() - described.size();
      described.add(describer.apply(item, (itemsLeft + waiting - 1) / waiting));
    }
    if (isCut) {
      described.add(cut);
    }
    return described;
  }

  /** Describes a part with only a share of the items that are left. */
  private Object within(int share, Object part, int depth) {
    int withheld = itemsLeft - share;
    itemsLeft = share;
    Object described = describe(part, depth);
    itemsLeft += withheld;
    return described;
  }

  private Object object(Object value, int depth) {
    Shape shape = Shape.of(value.getClass());
    Map<String, Object> object =
        node("object", "class", TypeNames.of(value.getClass()), "is_record", shape.isRecord);
    if (shape.hasText) {
      object.put("text", text(value));
    }
    itemsLeft -= shape.accessors.size();
    List<Object> accessors = new ArrayList<>();
    for (Accessor accessor : shape.accessors) {
      try {
        accessors.add(accessor.describe(within(itemsLeft / 2, accessor.read(value), depth)));
      } catch (ReflectiveOperationException | LinkageError failure) {
        // An accessor that throws is no way to read this object.
      }
    }
    object.put("accessors", accessors);
    return object;
  }

  private String text(Object value) {
    try {
      String text = value.toString();
      return text != null && admit(text) ? text : null;
    } catch (Throwable failure) {
      return null;
    }
  }

  private static Map<String, Object> node(String kind, Object... keysAndValues) {
    Map<String, Object> node = new LinkedHashMap<>(4);
    node.put("kind", kind);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      node.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return node;
  }
}
