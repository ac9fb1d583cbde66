package mendel.probe;

import java.util.function.Supplier;

/** Silences a thread's probes while a snapshot runs the program's own code on it. */
final class Muting {
  private static final ThreadLocal<boolean[]> MUTED = ThreadLocal.withInitial(() -> new boolean[1]);

  private Muting() {}

  static boolean isMuted() {
    return MUTED.get()[0];
  }

  /** The current thread's flag, for a caller that cannot afford to look it up each time. */
  static boolean[] flag() {
    return MUTED.get();
  }

  static <T> T during(Supplier<T> work) {
    // Restoring an array element needs no call, so it also works when the stack is full.
    boolean[] muted = MUTED.get();
    boolean before = muted[0];
    muted[0] = true;
    try {
      return work.get();
    } finally {
      muted[0] = before;
    }
  }
}
