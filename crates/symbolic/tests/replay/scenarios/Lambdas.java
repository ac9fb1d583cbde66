import static mendel.probe.Literals.of;

import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.junit.Test;

public class Lambdas {
  int hits;

  static class Cell {
    final int value;

    Cell(int value) {
      this.value = value;
    }

    int plus(int more) {
      return value + more;
    }

    static long twice(long x) {
      return 2 * x;
    }
  }

  static class Untraced {
    static int call(IntUnaryOperator function) {
      return function.applyAsInt(5);
    }

    static void hand(String text, Function<String, Object> function) {
      function.apply(text);
    }
  }

  @Test
  public void capturedValuesReachTheBody() {
    int a = of('a', 1);
    IntUnaryOperator add = x -> x + a + hits;
    IntUnaryOperator nested = add::applyAsInt;
    if (nested.applyAsInt(of('b', 2)) > 0) hits++; // path: b + a > 0
  }

  @Test
  public void methodReferencesConvertTheirValues() {
    IntFunction<Cell> make = Cell::new;
    IntToLongFunction widened = Cell::twice;
    BiFunction<Cell, Integer, Integer> unbound = Cell::plus;
    Cell cell = make.apply(of('a', 1));
    if (widened.applyAsLong(cell.value) > 0) hits++; // path: (long) a * 2L > 0L
    if (unbound.apply(cell, of('b', 2)) > 0) hits++; // path: a + b > 0
  }

  @Test
  public void aReferenceToAModelledMethodIsModelled() {
    Function<String, Integer> length = String::length;
    IntSupplier bound = of('b', "xy")::length;
    if (length.apply(of('a', "abc")) > bound.getAsInt()) hits++; // path: b.length() < a.length()
  }

  @Test
  public void unseenCodeCallsTheLambdaThatHasThoseValues() {
    IntUnaryOperator[] both = new IntUnaryOperator[2];
    int[] limits = {of('a', 1), of('b', 9)};
    for (int i = 0; i < 2; i++) {
      int limit = limits[i];
      both[i] = x -> x > limit ? 1 : 0; // path: a < 5; b >= 5
    }
    Untraced.call(both[0]);
    Untraced.call(both[1]);
  }

  @Test
  public void anObjectThatIsHandedBackKeepsItsShadow() {
    Untraced.hand(of('a', "abc"), text -> text.length() > 1 ? 1 : 0); // path: a.length() > 1
  }
}
