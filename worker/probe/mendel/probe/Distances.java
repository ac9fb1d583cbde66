package mendel.probe;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** How near one sequence came to each goal, and whether it did anything that none did before. */
public final class Distances {
  private static final int PAIRS = 1 << 16;
  private static final int LONGEST_HINT = 64;

  private final float[] least;
  private final byte[] statements;
  private final int[] counts;
  private final int[] touched;
  private final double[] numbers;
  private final String[] texts;

  /** For each goal, a bit for each order of magnitude of the times that a sequence reached it. */
  private final int[] seenCounts;

  private final boolean[] seenPairs = new boolean[PAIRS];
  private int touchedCount;
  private int previous;
  private boolean isNovel;

  /** The position of the statement that is running. */
  public byte statement;

  public Distances(int goals) {
    least = new float[goals];
    Arrays.fill(least, Float.POSITIVE_INFINITY);
    statements = new byte[goals];
    counts = new int[goals];
    touched = new int[goals];
    numbers = new double[2 * goals];
    texts = new String[2 * goals];
    seenCounts = new int[goals];
  }

  void reach(int goal, int variant) {
    approach(goal, 0);
    counts[goal]++;
    int pair = ((previous * 31_337 + 2 * goal + variant) * 0x9E3779B1) >>> 16;
    isNovel |= !seenPairs[pair];
    seenPairs[pair] = true;
    previous = goal;
  }

  boolean approach(int goal, float distance) {
    if (distance >= least[goal]) {
      return false;
    }
    if (least[goal] == Float.POSITIVE_INFINITY && touchedCount < touched.length) {
      touched[touchedCount++] = goal;
    }
    least[goal] = distance;
    statements[goal] = statement;
    return true;
  }

  void hint(int goal, double a, double b, String leftText, String rightText) {
    numbers[2 * goal] = a;
    numbers[2 * goal + 1] = b;
    texts[2 * goal] = leftText;
    texts[2 * goal + 1] = rightText;
  }

  /** Writes the goals that came under their bars, or up to them if ties count, and starts anew. */
  public void drain(ByteBuffer out, float[] bars, boolean countsTies) {
    for (int i = 0; i < touchedCount; i++) {
      int goal = touched[i];
      int magnitude = 1 << (counts[goal] < 6 ? counts[goal] : 35 - leadingZeros(counts[goal]));
      isNovel |= (seenCounts[goal] & magnitude) == 0;
      seenCounts[goal] |= magnitude;
      if (least[goal] < bars[goal] || (countsTies && least[goal] == bars[goal])) {
        out.putInt(goal).putFloat(least[goal]).put(statements[goal]);
        if (least[goal] > 0) {
          out.putDouble(numbers[2 * goal]).putDouble(numbers[2 * goal + 1]);
          put(out, texts[2 * goal]);
          put(out, texts[2 * goal + 1]);
        }
      }
      least[goal] = Float.POSITIVE_INFINITY;
      counts[goal] = 0;
    }
    out.putInt(-1).put((byte) (isNovel ? 1 : 0));
    touchedCount = 0;
    previous = 0;
    isNovel = false;
    Coverage.texts(null, null);
  }

  /** The most that {@link #drain} writes. */
  public int room() {
    return least.length * (32 + 4 * LONGEST_HINT);
  }

  private static int leadingZeros(int count) {
    return Integer.numberOfLeadingZeros(Math.min(count, 64));
  }

  private static void put(ByteBuffer out, String text) {
    int length = text == null || text.length() > LONGEST_HINT ? 0 : text.length();
    out.putShort((short) length);
    for (int i = 0; i < length; i++) {
      out.putChar(text.charAt(i));
    }
  }
}
