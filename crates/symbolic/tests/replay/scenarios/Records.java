import static mendel.probe.Literals.of;

import org.junit.Test;

public class Records {
  int hits;

  record Point(int x, long y) {}

  record Named(String name, Point point) {}

  @Test
  public void equality() {
    Named one = new Named(of('a', "n"), new Point(of('b', 1), 2));
    if (one.equals(new Named("n", new Point(1, of('c', 2L))))) hits++; // path: a.equals("n") && (b == 1 && c == 2L)
  }

  @Test
  public void textAndHash() {
    Point point = new Point(of('a', 1), 2);
    if (new Named("n", point).toString().equals("")) hits++; // path: !("Named[name=n, point=" + "Point[x=" + a + ", y=2]" + "]").equals("")
    if (point.hashCode() > 0) hits++; // path: a * 31 + 2 > 0
  }

  @Test
  public void aPatternBindsTheShadow() {
    Object value = of('a', "abc");
    if (value instanceof String text && text.length() > 1) hits++; // path: a.length() > 1
  }
}
