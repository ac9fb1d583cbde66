package mendel.probe;

import java.io.ByteArrayOutputStream;
import java.io.CharArrayWriter;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Reads the JDK's containers and plain values without running any of the program's code. */
final class Containers {
  /** The order is that of {@code Container} in Rust. */
  enum Kind {
    ARRAY,
    LIST,
    ORDERED_SET,
    HASHED_SET,
    ORDERED_MAP,
    HASHED_MAP,
    OPTIONAL,
    /** One of the views of {@code Collections}, which is read through what it wraps. */
    WRAPPER;

    boolean isMap() {
      return this == ORDERED_MAP || this == HASHED_MAP;
    }

    boolean isSequence() {
      return this == ARRAY || this == LIST || this == OPTIONAL;
    }
  }

  private static final Pattern WRAPPER =
      Pattern.compile("java\\.util\\.Collections\\$(Unmodifiable|Synchronized|Checked)[A-Za-z]+");
  private static final Pattern VIEW =
      Pattern.compile(
          "java\\.util\\.(ArrayList\\$SubList|(Linked)?HashMap\\$(Linked)?(KeySet|Values)"
              + "|TreeMap\\$Values|PriorityQueue|concurrent\\.ConcurrentLinked(Queue|Deque))"
              + "|com\\.google\\.common\\.collect\\.(Regular|Singleton)Immutable(List|Set|Map)");
  private static final Pattern HASHED =
      Pattern.compile(".*[.$](Concurrent)?Hash.*|.*\\$(Set|Map)[N1]2?");
  private static final Pattern PRINTABLE =
      Pattern.compile(
          "java\\.(lang\\.(StringBuilder|StringBuffer|Class)|math\\.Big(Integer|Decimal)"
              + "|time\\.[A-Za-z]+|io\\.(File|StringWriter|CharArrayWriter|ByteArrayOutputStream)"
              + "|net\\.URI|util\\.(UUID|Locale|Date|Currency|BitSet|StringJoiner|Optional(Int|Long|Double)"
              + "|regex\\.Pattern|concurrent\\.atomic\\.Atomic(Integer|Long|Boolean)))"
              + "|sun\\.nio\\.(cs\\.[A-Z_0-9]+|fs\\.[A-Za-z]+Path)");

  /** Longer texts and numbers cost too much to print at every call. */
  private static final int LONGEST_PRINT = 2000;

  private static final Peeker PEEKER = new Peeker();

  private Containers() {}

  static Kind kindOf(Class<?> type) {
    if (type.isArray()) {
      return Kind.ARRAY;
    }
    if (type == Optional.class || type == AtomicReference.class) {
      return Kind.OPTIONAL;
    }
    if (WRAPPER.matcher(type.getName()).matches()) {
      return Kind.WRAPPER;
    }
    if (!Kinds.isSelfContained(type) && !VIEW.matcher(type.getName()).matches() && !isHeir(type)) {
      return null;
    }
    Class<?> base = type;
    while (isHeir(type) && !Kinds.isJdk(base)) {
      base = base.getSuperclass();
    }
    boolean isHashed = HASHED.matcher(base.getName()).matches() || base == PriorityQueue.class;
    if (Map.class.isAssignableFrom(type)) {
      return isHashed ? Kind.HASHED_MAP : Kind.ORDERED_MAP;
    }
    if (isHashed) {
      return Kind.HASHED_SET;
    }
    return Set.class.isAssignableFrom(type)
        ? Kind.ORDERED_SET
        : Collection.class.isAssignableFrom(type) ? Kind.LIST : null;
  }

  /** Whether a class of the program extends a container of the JDK and leaves its reading alone. */
  private static boolean isHeir(Class<?> type) {
    boolean isMap = HashMap.class.isAssignableFrom(type);
    if (Kinds.isJdk(type)
        || !(isMap
            || ArrayList.class.isAssignableFrom(type)
            || HashSet.class.isAssignableFrom(type))) {
      return false;
    }
    try {
      Method reader =
          isMap ? type.getMethod("forEach", BiConsumer.class) : type.getMethod("iterator");
      return Kinds.isJdk(reader.getDeclaringClass())
          && Kinds.isJdk(type.getMethod("size").getDeclaringClass());
    } catch (ReflectiveOperationException | LinkageError unknown) {
      return false;
    }
  }

  /** What a wrapper wraps, or null if that is out of reach. */
  static Object unwrap(Object wrapper) {
    return PEEKER.read(wrapper, wrapper instanceof Map ? "m" : "c");
  }

  /** -1 for a range of a tree, whose size and iteration call the program's comparator. */
  static int size(Object container) {
    if (container instanceof TreeSet && !(PEEKER.read(container, "m") instanceof TreeMap)) {
      return -1;
    }
    if (container instanceof Collection) {
      return ((Collection<?>) container).size();
    }
    if (container instanceof Map) {
      return ((Map<?, ?>) container).size();
    }
    if (container.getClass().isArray()) {
      return Array.getLength(container);
    }
    return content(container) == null ? 0 : 1;
  }

  private static Object content(Object holder) {
    return holder instanceof Optional
        ? ((Optional<?>) holder).orElse(null)
        : ((AtomicReference<?>) holder).get();
  }

  /** The first {@code count} elements; for a map, which is read whole, keys and values in turn. */
  static List<Object> items(Object container, int count) {
    List<Object> items = new ArrayList<>();
    if (count == 0) {
      return items;
    } else if (container instanceof Map) {
      ((Map<?, ?>) container)
          .forEach(
              (key, value) -> {
                items.add(key);
                items.add(value);
              });
    } else if (container instanceof Collection) {
      Iterator<?> iterator = ((Collection<?>) container).iterator();
      while (items.size() < count && iterator.hasNext()) {
        items.add(iterator.next());
      }
    } else if (container instanceof Object[]) {
      return Arrays.asList((Object[]) container).subList(0, count);
    } else {
      items.add(content(container));
    }
    return items;
  }

  static boolean isPrintable(Class<?> type) {
    return Kinds.isJdk(type) && PRINTABLE.matcher(type.getName()).matches();
  }

  static String print(Object value) {
    Object content = value instanceof StringWriter ? ((StringWriter) value).getBuffer() : value;
    int size = 0;
    if (content instanceof CharSequence) {
      size = ((CharSequence) content).length();
    } else if (content instanceof BigInteger) {
      size = ((BigInteger) content).bitLength();
    } else if (content instanceof BigDecimal) {
      size = ((BigDecimal) content).unscaledValue().bitLength();
    } else if (content instanceof ByteArrayOutputStream) {
      size = ((ByteArrayOutputStream) content).size();
    } else if (content instanceof CharArrayWriter) {
      size = ((CharArrayWriter) content).size();
    } else if (content instanceof BitSet) {
      size = ((BitSet) content).length();
    } else if (content instanceof Date) {
      // Its text would settle fields that it computes on demand.
      return Long.toString(((Date) content).getTime());
    } else if (content instanceof Class) {
      return ((Class<?>) content).getName();
    }
    return size > LONGEST_PRINT ? "(size " + size + ")" : content.toString();
  }
}
