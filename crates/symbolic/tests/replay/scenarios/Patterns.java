import static mendel.probe.Literals.of;

import org.junit.Test;

public class Patterns {
  int hits;

  record Pair(int left, Object right) {}

  @Test
  public void typesAndGuards() {
    Object value = new Pair(of('a', 1), of('b', "abc"));
    switch (value) {
      case Pair(int left, Integer right) -> hits--;
      case Pair(int left, String right) when left > 5 -> hits--; // path: a <= 5
      case Pair(int left, String right) -> hits += right.length() > 1 ? 1 : 0; // path: b.length() > 1
      default -> hits--;
    }
  }

  @Test
  public void constantsAmongPatterns() {
    switch (of('a', "y")) { // path: !a.equals("x") && a.equals("y") | a.equals("x") | !a.equals("x") && !(!a.equals("x") && a.equals("y"))
      case "x" -> hits--;
      case "y" -> hits++;
      case String other -> hits--;
    }
  }
}
