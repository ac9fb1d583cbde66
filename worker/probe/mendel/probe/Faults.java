package mendel.probe;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What the probes for small faults call. Each method does nothing unless its fault is on. */
public final class Faults {
  /** The faults that would have changed a value or a jump, had they been on. */
  public static final BitSet FELT = new BitSet();

  /** The fault that is on, or -1. */
  public static int active = -1;

  /** A fault that strikes more often in one run is taken to have caused an endless loop. */
  private static final int MOST_STRIKES = 200_000;

  private static long strikesLeft = Long.MAX_VALUE;

  /** If so, each fault has two numbers, and a condition is negated only where it goes one way. */
  private static boolean tellsWaysApart;

  private Faults() {}

  /** For a run of tests, which unlike a generated sequence has no fuel to run out of. */
  public static void switchOn(int fault) {
    active = fault;
    tellsWaysApart = true;
    strikesLeft = MOST_STRIKES;
  }

  static synchronized List<Integer> drain() {
    List<Integer> felt = new ArrayList<>();
    for (int fault = FELT.nextSetBit(0); fault >= 0; fault = FELT.nextSetBit(fault + 1)) {
      felt.add(fault);
    }
    FELT.clear();
    return felt;
  }

  private static synchronized void feel(int fault) {
    FELT.set(fault);
  }

  /** The first fault negates the condition, and the next moves its boundary. */
  public static boolean jumps(int a, int b, int relation, int fault) {
    boolean holds = Coverage.holds(a, b, relation);
    return holds != (isOn(fault, true, holds) | isOn(fault + 1, relation >= 2 && a == b));
  }

  public static boolean jumps(Object a, Object b, int relation, int fault) {
    boolean holds = (a == b) == (relation == 0);
    return holds != isOn(fault, true, holds);
  }

  /** Turns a sum into a difference, and the reverse. */
  public static int negated(int value, int fault) {
    return isOn(fault, value != 0) ? -value : value;
  }

  public static long negated(long value, int fault) {
    return isOn(fault, value != 0) ? -value : value;
  }

  public static float negated(float value, int fault) {
    return isOn(fault, value != 0) ? -value : value;
  }

  public static double negated(double value, int fault) {
    return isOn(fault, value != 0) ? -value : value;
  }

  /** Changes a factor, a divisor or a mask. One of 1 would hide a wrong operator, so it stays. */
  public static int shifted(int value, int fault) {
    return isOn(fault, value != 1) ? value + 1 : value;
  }

  public static long shifted(long value, int fault) {
    return isOn(fault, value != 1) ? value + 1 : value;
  }

  public static float shifted(float value, int fault) {
    return isOn(fault, value != 1) ? 1 / value : value;
  }

  public static double shifted(double value, int fault) {
    return isOn(fault, value != 1) ? 1 / value : value;
  }

  /** Changes a result to zero, or from it. */
  public static int replaced(int value, int fault) {
    return isOn(fault, true) ? (value == 0 ? 1 : 0) : value;
  }

  public static long replaced(long value, int fault) {
    return isOn(fault, value != 0) ? 0 : value;
  }

  public static float replaced(float value, int fault) {
    return isOn(fault, value != 0) ? 0 : value;
  }

  public static double replaced(double value, int fault) {
    return isOn(fault, value != 0) ? 0 : value;
  }

  private static boolean isOn(int place, boolean matters) {
    return isOn(place, matters, false);
  }

  private static boolean isOn(int place, boolean matters, boolean way) {
    int fault = tellsWaysApart ? 2 * place + (way ? 1 : 0) : place;
    if (matters && active < 0 && !FELT.get(fault)) {
      feel(fault);
    }
    if (fault == active && --strikesLeft < 0) {
      throw new Error("a small fault has caused an endless loop");
    }
    return matters && fault == active;
  }
}
