package mendel.probe;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Collects the methods that ran. One that ran before costs one look into a small table. */
public final class Entries {
  /** Stands where an initializer's number would, for all that has run. */
  public static final int ALL = 0;

  private static final int[] RECENT = new int[1 << 14];

  /** The methods since the last drain, by the static initializer during which they ran. */
  private static final Map<Integer, Set<Integer>> PENDING = new HashMap<>();

  /** An initializer that threw stays here, which only credits it with too much. */
  private static final Set<Integer> OPEN = new HashSet<>(Arrays.asList(ALL));

  private Entries() {}

  public static void entered(int method) {
    if (RECENT[method & (RECENT.length - 1)] != method) {
      search(method);
    }
  }

  /** A method whose slot is taken goes to the next free one, and is found there without a lock. */
  private static void search(int method) {
    int slot = method & (RECENT.length - 1);
    for (int tries = 0; RECENT[slot] != 0 && tries < RECENT.length; tries++) {
      if (RECENT[slot] == method) {
        return;
      }
      slot = (slot + 1) & (RECENT.length - 1);
    }
    add(method, slot);
  }

  private static synchronized void add(int method, int slot) {
    for (Integer initializer : OPEN) {
      Set<Integer> methods = PENDING.get(initializer);
      if (methods == null) {
        methods = new HashSet<>();
        PENDING.put(initializer, methods);
      }
      methods.add(method);
    }
    RECENT[slot] = method;
  }

  public static synchronized void starts(int initializer) {
    OPEN.add(initializer);
    Arrays.fill(RECENT, 0);
  }

  public static synchronized void ends(int initializer) {
    OPEN.remove(initializer);
  }

  public static synchronized Map<Integer, Set<Integer>> drain() {
    Map<Integer, Set<Integer>> methods = new HashMap<>(PENDING);
    if (!methods.isEmpty()) {
      PENDING.clear();
      Arrays.fill(RECENT, 0);
    }
    return methods;
  }
}
