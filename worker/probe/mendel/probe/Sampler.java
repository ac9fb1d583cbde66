package mendel.probe;

import java.util.Arrays;
import java.util.List;

/** One method: how its calls are sampled, and what the present test has done with it so far. */
final class Sampler {
  static final int NUMBERS = 6;
  private static final int REMEMBERED_OUTCOMES = 32;

  private static final int LEAN_CALLS = 2;
  private static final int LEAN_CALLS_OF_CHANGED = 12;
  private static final int ENOUGH_CALLS = 2048;

  final int method;

  /** A position among the watched classes. */
  final int owner;

  /** The row that lists the static fields which it uses, or 0. */
  final int statics;

  /** How many of its first calls a test records in full. */
  final int limit;

  /** After so many samples the later tests get few, and coarse ones. */
  private final long budget;

  Detail detail;
  final boolean isChanged;
  final boolean isPure;
  final boolean isEquals;

  int calls;
  private int tests;
  private long samples;
  private boolean isLean;

  /** A bit for each argument that has been null. */
  long nullArguments;

  /** Sums up the outcomes of the calls past the limit. */
  long laterOutcomes;

  /** Of the calls past the limit: two outcomes for each exit. */
  private long[] outcomes;

  Sampler(int method, List<Long> numbers) {
    this.method = method;
    owner = numbers.get(0).intValue();
    limit = numbers.get(1).intValue();
    detail = numbers.get(2) == 0 ? Detail.COARSE : Detail.FINE;
    isChanged = (numbers.get(3) & 1) != 0;
    isPure = (numbers.get(3) & 2) != 0;
    isEquals = (numbers.get(3) & 4) != 0;
    budget = numbers.get(4);
    statics = numbers.get(5).intValue();
  }

  boolean wantsCall() {
    boolean isWanted;
    if (!isLean) {
      isWanted = limit > 0 && (calls <= limit || isOneOfFew(calls, 4));
    } else if (isChanged) {
      isWanted = limit > 0 && (calls <= LEAN_CALLS_OF_CHANGED || isOneOfFew(calls, 1));
    } else {
      isWanted = limit > 0 && calls <= LEAN_CALLS && isOneOfFew(tests, 16);
    }
    samples += isWanted ? 1 : 0;
    return isWanted;
  }

  /** True about {@code times} times while the number doubles. */
  private static boolean isOneOfFew(int number, int times) {
    // An odd stride does not keep in step with calls that come in pairs.
    return number % (Integer.highestOneBit(number) / times | 1) == 0;
  }

  /** A changed method is followed to its last call. */
  boolean hasSeenEnough() {
    return calls > ENOUGH_CALLS && !isChanged;
  }

  /** Counts a call past the limit, and says whether its exit has yet to show such an outcome. */
  boolean isNews(int exit, long outcome) {
    laterOutcomes += (outcome + exit + 2) * 0x9E3779B97F4A7C15L >>> 16;
    long[] seen = outcomes;
    if (seen == null) {
      outcomes = seen = new long[2 * REMEMBERED_OUTCOMES];
    }
    int first = 2 * ((exit + 1) % REMEMBERED_OUTCOMES);
    long mark = (outcome * 64 + exit) << 1 | 1;
    if (seen[first] == mark || seen[first + 1] != 0) {
      return false;
    }
    seen[seen[first] == 0 ? first : first + 1] = mark;
    return true;
  }

  void reset() {
    calls = 0;
    tests++;
    isLean = samples >= budget;
    detail = isLean ? Detail.COARSE : detail;
    nullArguments = 0;
    laterOutcomes = 0;
    if (outcomes != null) {
      Arrays.fill(outcomes, 0);
    }
  }

  /** The bounds of one value. */
  enum Detail {
    COARSE(1, 48, 12, 60),
    FINE(3, 600, 128, 1000);

    /** The levels that are written out; deeper ones are folded into a digest. */
    final int depth;

    /** About how many objects are visited. */
    final int budget;

    /** How many elements of a container are written out. */
    final int items;

    /** How many characters are written from each end of a text. */
    final int characters;

    Detail(int depth, int budget, int items, int characters) {
      this.depth = depth;
      this.budget = budget;
      this.items = items;
      this.characters = characters;
    }
  }
}
