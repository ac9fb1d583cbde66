import static mendel.probe.Literals.of;

import java.lang.reflect.Field;
import org.junit.Test;

public class Heap {
  static int shared;
  int hits;

  static class Base implements Cloneable {
    int value;
    long hidden;

    Base copy() throws CloneNotSupportedException {
      return (Base) clone();
    }
  }

  static class Derived extends Base {
    long hidden;
  }

  static class Untraced {
    static int same(int x) {
      return x;
    }

    static void overwrite(Base base, int[] array) {
      base.value = 9;
      array[0] = 2;
    }
  }

  @Test
  public void fieldsAreFoundThroughAnyClass() throws Exception {
    Derived derived = new Derived();
    derived.value = of('a', 1);
    derived.hidden = of('b', 2L);
    ((Base) derived).hidden = 2;
    shared = derived.copy().value;
    if (shared > 0) hits++; // path: a > 0
    if (derived.hidden > 0) hits++; // path: b > 0L
    if (((Base) derived).hidden > 0) hits++;
  }

  @Test
  public void arrays() {
    int[] array = new int[of('n', 3)]; // guards: n >= 0
    array[1] = of('a', 7); // guards: n > 1
    if (array.length > 2) hits++; // path: n > 2
    int[][] grid = new int[2][2];
    grid[1][0] = array[1];
    if (grid[1][of('i', 0)] > 0) hits++; // path: a > 0 // guards: i >= 0 && i < 2; i == 0
    if (grid[0][of('j', 1)] > 0) hits++; // guards: j >= 0 && j < 2; j == 1
    if (grid[0][Untraced.same(of('k', 1))] > 0) hits++; // path: ?
  }

  @Test
  public void whatUnseenCodeWroteHasNoExpression() {
    Base base = new Base();
    base.value = of('a', 1);
    int[] array = {of('b', 2)};
    Untraced.overwrite(base, array);
    if (base.value > 0) hits++; // path: ?
    if (array[0] > 0) hits++; // path: ?
  }

  @Test
  public void reflection() throws Exception {
    Base from = new Base(), to = new Base();
    from.value = of('a', 1000);
    Field field = Base.class.getDeclaredField("value");
    field.set(to, field.get(from));
    if (to.value > 0) hits++; // path: a > 0
  }
}
