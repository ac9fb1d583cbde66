package mendel.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keeps the latest few exceptions that left a probed method. */
public final class Exits {
  /** Oldest first; unused places are at the front. */
  private static final Throwable[] LATEST = new Throwable[4];

  private Exits() {}

  public static void escaped(Throwable thrown) {
    try {
      if (Muting.isMuted()) {
        return;
      }
    } catch (VirtualMachineError exhausted) {
      // The program's exception must go on. The next probed caller has more room to report it.
      return;
    }
    // Nothing here calls or allocates, so a full stack or heap cannot interrupt it.
    synchronized (LATEST) {
      int leaving = 0;
      for (int i = 0; i < LATEST.length; i++) {
        if (LATEST[i] == thrown) {
          leaving = i;
        }
      }
      for (int i = leaving; i < LATEST.length - 1; i++) {
        LATEST[i] = LATEST[i + 1];
      }
      LATEST[LATEST.length - 1] = thrown;
    }
  }

  static List<Object> drain() {
    Throwable[] latest;
    synchronized (LATEST) {
      latest = LATEST.clone();
      Arrays.fill(LATEST, null);
    }
    List<Object> escaped = new ArrayList<>();
    for (Throwable thrown : latest) {
      if (thrown != null) {
        escaped.add(Snapshots.thrown(thrown));
      }
    }
    return escaped;
  }
}
