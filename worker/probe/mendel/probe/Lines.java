package mendel.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Collects the lines that ran. A line that ran before costs one look into a small table. */
public final class Lines {
  private static final int RECENT_SIZE = 1 << 13;

  /** Read without a lock: a line is immutable, and a miss only takes the slow path. */
  private static final Line[] RECENT = new Line[RECENT_SIZE];

  private static final Set<Line> EXECUTED = ConcurrentHashMap.newKeySet();

  private Lines() {}

  /** {@code owner} is a constant of the probed class, so it can be compared by identity. */
  public static void reached(String owner, int number) {
    int slot = (owner.hashCode() * 1021 + number) & (RECENT_SIZE - 1);
    Line recent = RECENT[slot];
    if (recent == null || recent.number != number || recent.owner != owner) {
      add(slot, new Line(owner, number));
    }
  }

  private static void add(int slot, Line line) {
    if (!Muting.isMuted()) {
      EXECUTED.add(line);
      RECENT[slot] = line;
    }
  }

  static List<Object> drain() {
    List<Line> executed = new ArrayList<>(EXECUTED);
    EXECUTED.clear();
    Arrays.fill(RECENT, null);
    Collections.sort(executed);
    List<Object> lines = new ArrayList<>();
    for (Line line : executed) {
      lines.add(Arrays.<Object>asList(line.owner, line.number));
    }
    return lines;
  }

  private static final class Line implements Comparable<Line> {
    final String owner;
    final int number;

    Line(String owner, int number) {
      this.owner = owner;
      this.number = number;
    }

    @Override
    public int compareTo(Line other) {
      int byOwner = owner.compareTo(other.owner);
      return byOwner != 0 ? byOwner : Integer.compare(number, other.number);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Line && compareTo((Line) other) == 0;
    }

    @Override
    public int hashCode() {
      return owner.hashCode() * 1021 + number;
    }
  }
}
