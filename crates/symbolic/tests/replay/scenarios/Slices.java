import static mendel.probe.Literals.of;
import static org.junit.Assert.assertEquals;

import java.util.function.IntConsumer;
import org.junit.BeforeClass;
import org.junit.Test;

public class Slices {
  static int prepared;

  static class Main {
    static int limit = 7;
    int total;

    Main(int start) {
      total = start;
    }

    void add(int amount) {
      total += amount;
    }

    int total() {
      return total;
    }

    static int first(int[] values) {
      return values[0];
    }

    static void fill(int[] values) {
      values[0] = 3;
    }

    static void offer(IntConsumer consumer) {
      consumer.accept(3);
    }
  }

  static class Untraced {
    int kept;

    void keep(int value) {
      kept = value;
    }

    int kept() {
      return kept;
    }

    static void look(Object first, Object second) {}

    static void look(int value) {}
  }

  @BeforeClass
  public static void prepare() {
    prepared = of('p', 5);
  }

  @Test
  public void theActualSideComesFromMainCode() {
    Main main = new Main(of('a', 2)); // reads: [a]
    main.add(of('b', 3)); // reads: [a b]
    assertEquals(prepared, main.total()); // path: p == a + b // deps: [p] [a b <init>() add() total()]
  }

  @Test
  public void mainCodeReadsOnlyPartOfWhatItIsGiven() {
    int[] values = {of('a', 1), of('b', 2)};
    Main.first(values); // deps: [a b] // reads: [a]
  }

  @Test
  public void valuesOfMainCodeAreMarkedHoweverTheyArrive() {
    int[] values = new int[1];
    Main.fill(values);
    Untraced.look(values[0]); // deps: [fill()]
    Untraced.look(Main.limit); // deps: [main]
    Main.offer(
        value -> {
          Untraced.look(value); // deps: [offer()]
        });
  }

  @Test
  public void dependenciesOutliveExpressions() {
    Untraced box = new Untraced();
    box.keep(of('a', 1));
    Untraced.look(box, new int[][] {{of('b', 2)}}); // deps: [a] [b]
    Untraced.look(box.kept()); // deps: [a b]
  }
}
