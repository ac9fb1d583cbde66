package mendel.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the coverage probes call. A jump has two goals: falling through, and then jumping. Relations
 * are numbered like the JVM's jumps: {@code == != < >= > <=}.
 */
public final class Coverage {
  private static final BitSet REACHED = new BitSet();
  private static final Map<String, int[]> SWITCHES = new ConcurrentHashMap<>();

  /** Null unless a search wants distances. */
  public static Distances distances;

  private static double left;
  private static double right;
  private static double difference;
  private static String leftText;
  private static String rightText;

  private Coverage() {}

  public static void entered(int goal) {
    reach(goal, 0);
  }

  public static void integers(int a, int b, int relation, int goal) {
    decide(holds(a, b, relation), (double) a - b, relation, goal, a, b);
  }

  public static void references(Object a, Object b, int relation, int goal) {
    decide((a == b) == (relation == 0), 1, relation, goal, 0, 0);
  }

  /** A jump on the result of {@link #compare} or its kin. */
  public static void compared(int sign, int zero, int relation, int goal) {
    decide(holds(sign, zero, relation), difference, relation, goal, left, right);
  }

  /** A jump on the result of the call whose operands {@link #texts} has seen. */
  public static void matched(int result, int zero, int relation, int goal) {
    boolean isText = result == 0 && leftText != null;
    double gap = isText ? gap(leftText, rightText) : result;
    decide(holds(result, zero, relation), gap, relation, goal, 0, 0);
  }

  public static void texts(Object a, Object b) {
    boolean areTexts = a instanceof String && b instanceof String;
    leftText = areTexts ? (String) a : null;
    rightText = areTexts ? (String) b : null;
  }

  public static int compare(long a, long b) {
    remember(a, b);
    difference = a == b || difference != 0 ? difference : 1;
    return Long.compare(a, b);
  }

  public static int compareLow(double a, double b) {
    remember(a, b);
    return a > b ? 1 : a == b ? 0 : -1;
  }

  public static int compareHigh(double a, double b) {
    return -compareLow(b, a);
  }

  public static int compareLow(float a, float b) {
    return compareLow((double) a, (double) b);
  }

  public static int compareHigh(float a, float b) {
    return compareHigh((double) a, (double) b);
  }

  /** The table lists keys and their arms in turn. Arm 0 is the default. */
  public static void select(int value, String table, int firstGoal) {
    int[] cases = SWITCHES.get(table);
    if (cases == null) {
      cases = Arrays.stream(table.split(" ")).mapToInt(Integer::parseInt).toArray();
      SWITCHES.put(table, cases);
    }
    int taken = 0;
    for (int i = 0; i < cases.length; i += 2) {
      if (cases[i] == value) {
        taken = cases[i + 1];
      } else if (cases[i + 1] != 0) {
        miss(firstGoal + cases[i + 1], Math.abs((double) value - cases[i]), value, cases[i]);
      }
    }
    miss(firstGoal, 1, 0, 0);
    reach(firstGoal + taken, 0);
  }

  static boolean holds(int a, int b, int relation) {
    boolean even = relation < 2 ? a == b : relation < 4 ? a < b : a > b;
    return even == ((relation & 1) == 0);
  }

  static synchronized List<Integer> drain() {
    List<Integer> goals = new ArrayList<>();
    for (int goal = REACHED.nextSetBit(0); goal >= 0; goal = REACHED.nextSetBit(goal + 1)) {
      goals.add(goal);
    }
    REACHED.clear();
    return goals;
  }

  private static void remember(double a, double b) {
    left = a;
    right = b;
    difference = a - b;
  }

  private static void decide(
      boolean jumps, double gap, int relation, int goal, double a, double b) {
    double size = Math.abs(gap);
    // Both sides of a boundary count as news, since they tell `<` from `<=`.
    reach(jumps ? goal + 1 : goal, relation >= 2 && size == 0 ? 1 : 0);
    miss(jumps ? goal : goal + 1, size < 1e30 ? size + 1e-9 : 1e30, a, b);
  }

  private static void reach(int goal, int variant) {
    if (distances != null) {
      distances.reach(goal, variant);
    } else if (!Muting.isMuted()) {
      synchronized (Coverage.class) {
        REACHED.set(goal);
      }
    }
  }

  private static void miss(int goal, double distance, double a, double b) {
    if (distances != null && distances.approach(goal, (float) distance)) {
      distances.hint(goal, a, b, leftText, rightText);
    }
  }

  /** Each character that differs costs less than one that is missing. */
  private static double gap(String a, String b) {
    double gap = Math.abs(a.length() - b.length());
    for (int i = Math.min(64, Math.min(a.length(), b.length())) - 1; i >= 0; i--) {
      int step = Math.abs(a.charAt(i) - b.charAt(i));
      gap += step / (step + 4.0);
    }
    return gap;
  }
}
