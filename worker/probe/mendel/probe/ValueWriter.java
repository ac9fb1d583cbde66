package mendel.probe;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import mendel.probe.Containers.Kind;
import mendel.probe.Layouts.Layout;
import mendel.probe.Sampler.Detail;

/**
 * Writes bounded values by reading fields, and never calls the program. The bytes of equal values
 * are equal on both sides. The tags are those of {@code crates/review/src/stream}.
 */
final class ValueWriter {
  // 1 to 8 are the primitive types, in the order Z, C, B, S, I, J, F, D.
  private static final int NULL = 9;
  private static final int TEXT = 10;
  private static final int CONSTANT = 11;
  private static final int PRINTED = 12;
  private static final int CONTAINER = 13;
  static final int OBJECT = 14;
  private static final int RECEIVER = 15;
  static final int THROWN = 16;

  private final Layouts layouts;
  private final Bytes value = new Bytes();
  private final Bytes record = new Bytes();
  private Detail detail;
  private Object receiver;

  /** While above zero, what is written only goes into {@link #digest}. */
  private int folding;

  private long digest;

  ValueWriter(Layouts layouts) {
    this.layouts = layouts;
  }

  void warmUp() {
    Object[] sample = {
      Collections.unmodifiableSet(new TreeSet<>()), Collections.singletonMap(1, "a"), Kind.LIST
    };
    slot(record(), Detail.FINE, null, OBJECT, 0, sample);
  }

  Bytes record() {
    record.begin();
    return record;
  }

  static boolean canChange(Object object) {
    return !(object == null || object instanceof String || object instanceof Enum);
  }

  /** A number for an outcome that is quick to get and the same in every run. */
  static long glance(Object object) {
    boolean isPlain =
        object instanceof String
            || object instanceof Integer
            || object instanceof Long
            || object instanceof Double
            || object instanceof Character
            || object instanceof Boolean;
    if (object instanceof Enum) {
      return ((Enum<?>) object).name().hashCode();
    }
    return isPlain
        ? object.hashCode()
        : object instanceof Throwable ? object.getClass().getName().hashCode() : 1;
  }

  /** Writes a primitive, an object or an exception, as {@code tag} says. */
  void slot(Bytes out, Detail detail, Object receiver, int tag, long number, Object object) {
    begin(detail, receiver);
    if (tag == OBJECT) {
      write(object, detail.depth, detail.budget);
    } else if (tag == THROWN) {
      thrown((Throwable) object);
    } else {
      put(tag, number);
    }
    end(out, object);
  }

  /** Writes the receiver's class, and a digest of the fields that the method's class lacks. */
  void receiver(Bytes out, Detail detail, Object object, int owner) {
    begin(detail, object);
    if (object == null || object instanceof Enum) {
      begin(detail, null);
      write(object, 0, 0);
    } else {
      Layout layout = layouts.of(object.getClass());
      Layout declaring = layouts.declaring(object, owner);
      put(OBJECT);
      type(layout);
      put(0);
      long outer = fold();
      for (int i = 0; layout != declaring && i < layout.sharedFields; i++) {
        Field field = layout.fields[i];
        if (field != null
            && (declaring == null || !field.getDeclaringClass().isAssignableFrom(declaring.type))) {
          write(read(field, object), 0, detail.budget / 4);
        }
      }
      if (layout.container != null) {
        container(object, layout.container, 0, detail.budget / 2);
      }
      unfold(outer);
    }
    end(out, object);
  }

  void field(Bytes out, Detail detail, Object object, int owner, int position) {
    Layout layout = layouts.declaring(object, owner);
    field(out, detail, object, layout == null ? null : layout.fields[position]);
  }

  void field(Bytes out, Detail detail, Object object, Field field) {
    Object content = read(field, object);
    begin(detail, object);
    boolean isContainer = content != null && layouts.of(content.getClass()).container != null;
    write(content, isContainer ? detail.depth : detail.depth - 1, detail.budget / 2);
    end(out, content);
  }

  private void begin(Detail detail, Object receiver) {
    this.detail = detail;
    this.receiver = receiver;
    folding = 0;
    value.begin();
  }

  /** The class of an object that has no name on both sides follows its bytes. */
  private void end(Bytes out, Object object) {
    out.number(value.end());
    out.append(value, 0, value.end());
    out.number(canChange(object) ? layouts.of(object.getClass()).number : 0);
    receiver = null;
  }

  private void write(Object object, int depth, int budget) {
    if (object == null) {
      put(NULL);
    } else if (object instanceof String) {
      put(TEXT);
      text((String) object);
    } else if (object instanceof Enum) {
      put(CONSTANT);
      type(layouts.of(((Enum<?>) object).getDeclaringClass()));
      text(((Enum<?>) object).name());
    } else if (object == receiver) {
      put(RECEIVER);
    } else if (!boxed(object)) {
      Layout layout = layouts.of(object.getClass());
      Object wrapped =
          layout.container == Kind.WRAPPER && budget > 0 ? Containers.unwrap(object) : null;
      if (wrapped != null) {
        write(wrapped, depth, budget);
      } else if (layout.container != null && layout.container != Kind.WRAPPER) {
        container(object, layout.container, depth, budget);
      } else if (layout.isPrintable) {
        put(PRINTED);
        type(layout);
        text(Containers.print(object));
      } else {
        object(object, layout, depth, budget);
      }
    }
  }

  private boolean boxed(Object object) {
    if (object instanceof Integer) {
      put(5, (Integer) object);
    } else if (object instanceof Boolean) {
      put(1, (Boolean) object ? 1 : 0);
    } else if (object instanceof Long) {
      put(6, (Long) object);
    } else if (object instanceof Character) {
      put(2, (Character) object);
    } else if (object instanceof Double || object instanceof Float) {
      put(object instanceof Float ? 7 : 8, Values.bits(((Number) object).doubleValue()));
    } else if (object instanceof Byte || object instanceof Short) {
      put(object instanceof Byte ? 3 : 4, ((Number) object).longValue());
    } else {
      return false;
    }
    return true;
  }

  /** Each part gets an equal share of the budget, so that the order of parts cannot matter. */
  private void object(Object object, Layout layout, int depth, int budget) {
    int count = budget > 0 ? layout.sharedFields : 0;
    int share = (budget - count) / Math.max(layout.references, 1);
    int written = depth > 0 ? count : 0;
    put(OBJECT);
    type(layout);
    put(written);
    for (int i = 0; i < written; i++) {
      write(read(layout.fields[i], object), depth - 1, share);
    }
    long outer = fold();
    for (int i = written; i < count; i++) {
      write(read(layout.fields[i], object), 0, share);
    }
    unfold(outer);
  }

  private void container(Object object, Kind kind, int depth, int budget) {
    int size = Containers.size(object);
    boolean isPrimitive = kind == Kind.ARRAY && !(object instanceof Object[]);
    int most = Math.max(isPrimitive ? 4 * budget : budget, 0);
    // Which elements of a hash table come first is an accident, so it is read whole or not at all.
    int count = size < 0 ? 0 : kind.isSequence() ? Math.min(size, most) : size <= most ? size : 0;
    int written =
        depth <= 0 ? 0 : count <= detail.items ? count : kind.isSequence() ? detail.items : 0;
    put(CONTAINER);
    // Inside a digest, a set is a set and a map a map, however it is built.
    put(folding > 0 && !kind.isSequence() ? (kind.isMap() ? 4 : 2) : kind.ordinal(), size);
    put(written);
    List<Object> items = isPrimitive ? null : Containers.items(object, count);
    int width = kind.isMap() ? 2 : 1;
    int share = (budget - count) / Math.max(count * width, 1);
    for (int i = 0; i < written * width; i++) {
      write(item(object, items, i), depth - 1, share);
    }
    long outer = fold();
    long sum = 0;
    for (int i = written; i < count; i++) {
      digest = 0;
      for (int part = 0; part < width; part++) {
        write(item(object, items, i * width + part), 0, share);
      }
      sum = (kind.isSequence() ? 31 * sum : sum) + digest;
    }
    digest = sum;
    unfold(outer);
  }

  private static Object item(Object container, List<Object> items, int index) {
    if (items != null) {
      return items.get(index);
    } else if (container instanceof char[]) {
      return ((char[]) container)[index];
    } else if (container instanceof int[]) {
      return ((int[]) container)[index];
    } else if (container instanceof byte[]) {
      return ((byte[]) container)[index];
    }
    return Array.get(container, index);
  }

  private void thrown(Throwable thrown) {
    put(THROWN);
    type(layouts.of(thrown.getClass()));
    write(layouts.of(thrown.getClass()).hasPlainMessage ? thrown.getMessage() : null, 0, 0);
  }

  /** A watched class is a number, 0 if the other side lacks it; any other is -1 and a name. */
  private void type(Layout layout) {
    if (layout.isWatched || layout.isNameless) {
      put(layout.isShared ? layout.number : 0);
    } else {
      put(-1);
      text(layout.type.getName());
    }
  }

  private void text(String text) {
    put(text.length());
    if (folding > 0 || text.length() > 2 * detail.characters) {
      put(text.hashCode());
    } else {
      put(0);
    }
    if (folding == 0) {
      int kept = detail.characters;
      boolean isWhole = text.length() <= 2 * kept;
      value.text(isWhole ? text : text.substring(0, kept) + text.substring(text.length() - kept));
    }
  }

  private static Object read(Field field, Object object) {
    try {
      return field == null ? null : field.get(object);
    } catch (IllegalAccessException unreadable) {
      return null;
    }
  }

  private long fold() {
    folding++;
    long outer = digest;
    digest = 0;
    return outer;
  }

  private void unfold(long outer) {
    long inner = digest;
    digest = outer;
    folding--;
    put((int) (inner ^ inner >>> 32));
  }

  private void put(long first, long second) {
    put(first);
    put(second);
  }

  private void put(long number) {
    if (folding == 0) {
      value.number(number);
    } else {
      long mixed = (digest ^ number) * 0x9E3779B97F4A7C15L + 1;
      digest = mixed ^ mixed >>> 29;
    }
  }
}
