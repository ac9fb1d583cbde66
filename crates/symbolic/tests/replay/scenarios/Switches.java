import static mendel.probe.Literals.of;

import org.junit.Test;

public class Switches {
  int hits;

  enum Size {
    SMALL,
    LARGE
  }

  static class Untraced {
    @Override
    public String toString() {
      return "unseen";
    }
  }

  @Test
  public void numbers() {
    switch (of('a', 2)) { // path: a == 1 || a == 2 | a == 4 | a != 1 && a != 2 && a != 4
      case 1:
      case 2:
        hits++;
        break;
      case 4:
        hits--;
    }
    switch (of('b', 120)) { // path: b != 7 && b != 9000 | b == 7 | b == 9000
      case 7:
        break;
      case 9000:
        hits--;
    }
  }

  @Test
  public void strings() {
    switch (of('a', "BB")) { // path: a.equals("BB") || a.equals("Aa") | !a.equals("BB") && !a.equals("Aa"); a.equals("BB")
      case "Aa":
        break;
      case "BB":
        hits++;
    }
  }

  @Test
  public void enums() {
    switch (of('a', 5) > 3 ? Size.LARGE : Size.SMALL) { // path: a > 3
      case SMALL:
        break;
      case LARGE:
        if (of('b', true)) hits++; // path: b != 0
    }
  }

  @Test
  public void concatenation() {
    String text = of('a', "x") + "\u0001" + of('b', 2) + new Untraced() + of('c', 'y');
    if (text.equals("")) hits++; // path: !(a + "\u0001" + b + "unseen" + String.valueOf((char) (c))).equals("")
  }
}
