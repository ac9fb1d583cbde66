import static mendel.probe.Literals.of;

import java.io.File;
import org.junit.Test;

public class Inputs {
  static class Main {
    int weight;

    static int weigh(Object first, Object second, int[] more, long limit) {
      if (second != null || first instanceof String) return 0;
      return ((Main) first).weight + more.length + (limit > 7 ? 1 : 0);
    }

    static void take(int[] numbers, String text, double number, boolean flag) {}
  }

  @Test
  public void parameters() {
    Main.weigh(new Main(), null, new int[0], 8);
    Main.weigh("a second call has no inputs", null, null, 0);
  }

  @Test
  public void constants() {
    Main.take(new int[] {20, 30}, "x", 2.5, new Main().weight > 9);
  }

  @Test
  public void environment() {
    if (new File("relative").isAbsolute()) throw new AssertionError();
  }
}
