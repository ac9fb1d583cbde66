package mendel.probe;

import java.util.Arrays;
import java.util.List;

/** One method: how its calls are sampled, and what the present test has done with it so far. */
final class Sampler {
  static final int NUMBERS = 4;
  private static final int REMEMBERED_OUTCOMES = 32;

  private static final int ENOUGH_CALLS = 1 << 14;

  final int method;

  /** A position among the watched classes. */
  final int owner;

  /** How many of its first calls a test records in full. */
  final int limit;

  final Detail detail;
  final boolean isChanged;
  final boolean isPure;
  final boolean isEquals;

  int calls;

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
  }

  /** Past the limit, four calls are sampled each time that their number doubles. */
  boolean wantsCall() {
    // An odd stride does not keep in step with calls that come in pairs.
    return limit > 0 && (calls <= limit || calls % (Integer.highestOneBit(calls) / 4 | 1) == 0);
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
