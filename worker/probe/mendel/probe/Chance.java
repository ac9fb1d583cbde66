package mendel.probe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What guarded code gets by chance or from this machine, so that no test may count on it. */
public final class Chance {
  /** Whether to give the other order where the JDK picks one when it starts. */
  public static boolean reverses;

  /** Whether a static field may hold a random source without a seed. */
  public static boolean hasSharedSource;

  private static boolean wasMet;

  private Chance() {}

  public static void meet() {
    wasMet = true;
  }

  public static void makeSource() {
    hasSharedSource = hasSharedSource || Guard.isInitialising(Thread.currentThread());
    wasMet = true;
  }

  public static void draw() {
    wasMet |= hasSharedSource;
  }

  public static void readProperty(Object key) {
    wasMet |= key != null && key.toString().matches("(user|os|java|sun)\\..*");
  }

  public static Set<?> ordered(Set<?> set) {
    return reverses ? Collections.unmodifiableSet(new LinkedHashSet<>(reversed(set))) : set;
  }

  public static Map<?, ?> ordered(Map<?, ?> map) {
    if (!reverses) {
      return map;
    }
    Map<Object, Object> other = new LinkedHashMap<>();
    for (Object key : reversed(map.keySet())) {
      other.put(key, map.get(key));
    }
    return Collections.unmodifiableMap(other);
  }

  public static boolean drain() {
    boolean result = wasMet;
    wasMet = false;
    return result;
  }

  private static List<Object> reversed(Set<?> set) {
    List<Object> items = new ArrayList<>(set);
    Collections.reverse(items);
    return items;
  }
}
