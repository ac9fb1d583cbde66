package mendel.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects the methods that ran. One that ran before costs one look into a small table. */
public final class Entries {
  private static final int[] RECENT = new int[1 << 14];

  /** The methods since the last drain, and those among them that a static initializer called. */
  private static final List<Integer> OWN = new ArrayList<>();

  private static final List<Integer> SHARED = new ArrayList<>();

  private static final int MOST_PENDING = 1 << 18;

  private static int initializers;

  private Entries() {}

  public static void entered(int method) {
    if (RECENT[method & (RECENT.length - 1)] != method) {
      add(method);
    }
  }

  private static synchronized void add(int method) {
    // A method whose slot is taken goes to the next free one.
    int slot = method & (RECENT.length - 1);
    for (int tries = 0; RECENT[slot] != 0 && tries < RECENT.length; tries++) {
      if (RECENT[slot] == method) {
        return;
      }
      slot = (slot + 1) & (RECENT.length - 1);
    }
    List<Integer> pending = initializers > 0 ? SHARED : OWN;
    if (pending.size() < MOST_PENDING) {
      pending.add(method);
    } else {
      pending.set(0, 0);
    }
    RECENT[slot] = method;
  }

  public static synchronized void starts() {
    if (initializers++ == 0) {
      Arrays.fill(RECENT, 0);
    }
  }

  public static synchronized void ends() {
    initializers--;
  }

  /** A 0 among the numbers says that some are missing. */
  public static synchronized List<Integer> drain(boolean shared) {
    List<Integer> pending = shared ? SHARED : OWN;
    List<Integer> methods = new ArrayList<>(pending);
    if (!methods.isEmpty()) {
      pending.clear();
      Arrays.fill(RECENT, 0);
    }
    return methods;
  }
}
