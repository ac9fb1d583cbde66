import static mendel.probe.Literals.of;

import org.junit.Test;

public class Operators {
  int hits;
  long total;

  @Test
  public void integers() {
    int a = of('a', Integer.MAX_VALUE), b = of('b', -7);
    if (a + 1 < 0) hits++; // path: a + 1 < 0
    if (a * b - 3 != 0) hits++; // path: a * b != 3
    if (a / b < a % b) hits++; // path: a / b < a % b // guards: b != 0
    if (-b > 0) hits++; // path: -b > 0
    if ((b >>> 33) > (b >> 33)) hits++; // path: b >> 33 < b >>> 33
    if ((a << b ^ a & b | b) == 0) hits++; // path: (a << b ^ a & b | b) != 0
    if ((byte) a + (char) b == (short) a) hits++; // path: (byte) a + (char) b != (short) a
    b += 1000;
    if (b > 0) hits++; // path: b + 1000 > 0
  }

  @Test
  public void longs() {
    long a = of('a', Long.MIN_VALUE);
    if (a / -1 == a) hits++; // path: a / -1L == a
    if ((int) (a >>> 32) < 0) hits++; // path: (int) (a >>> 32) < 0
    if (of('b', 3) + a >= 5) hits++; // path: (long) b + a < 5L
  }

  @Test
  public void notANumber() {
    double a = of('a', Double.NaN);
    float b = of('b', 1e30f);
    if (a < 1) hits++; // path: !(a < 1.0)
    if (a >= 1) hits++; // path: !(a >= 1.0)
    if (b > 2) hits++; // path: b > 2.0f
    if (b <= 2) hits++; // path: !(b <= 2.0f)
    if (a != a) hits++; // path: a != a
    if ((int) a == (long) b) hits++; // path: (long) (int) a != (long) b
    if (b / 0 % 2 == (float) a) hits++; // path: b / 0.0f % 2.0f != (float) a
  }

  @Test
  public void everyShuffleOfTheStack() {
    long[] longs = {of('a', 1L)};
    int[] ints = new int[1];
    long x = longs[0]++;
    long y = total = longs[0];
    int z = ints[0] = hits = of('b', 4);
    Math.abs(x);
    if (x < y) hits++; // path: a < a + 1L
    if (z > ints[0]-- * 2) hits++; // path: b <= b * 2
  }

  @Test
  public void concreteValuesMakeNoDecisions() {
    for (int i = 0; i < 3; i++) total += i;
    if (of('a', 5) * 0 == 0) hits++;
  }
}
