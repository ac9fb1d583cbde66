import static mendel.probe.Literals.of;

import java.util.ArrayList;
import org.junit.Test;

public class Exceptions {
  static int hits;

  static class Carrier extends RuntimeException {
    final int load;

    Carrier(int load) {
      this.load = load;
    }
  }

  static class Refusing {
    Refusing(int x) {
      throw new Carrier(x);
    }
  }

  static class RefusedBySuper extends Refusing {
    RefusedBySuper(int x) {
      super(x + 1);
    }
  }

  static class RefusedByTheJdk extends ArrayList<String> {
    RefusedByTheJdk() {
      super(-1);
    }
  }

  static class RefusedInThePrologue extends Refusing {
    RefusedInThePrologue() {
      super(Integer.parseInt("none"));
    }
  }

  static class Broken {
    static int value = Integer.parseInt("none");
  }

  static class Untraced {
    static Object swallow(Runnable action) {
      try {
        action.run();
      } catch (RuntimeException swallowed) {
        return swallowed;
      }
      return null;
    }
  }

  static int descend(int depth, int load) {
    try {
      if (depth == 0) throw new Carrier(load);
      return descend(depth - 1, load + 1);
    } finally {
      while (hits < 0) hits++;
    }
  }

  @Test
  public void anExceptionCarriesItsFieldsThroughFinallyAndSynchronized() {
    try {
      synchronized (this) {
        descend(2, of('a', 1));
      }
    } catch (IllegalStateException | Carrier caught) {
      if (((Carrier) caught).load > 0) hits++; // path: a + 2 > 0
    }
  }

  @Test
  public void instructionsThatThrowLeaveTheirConditions() {
    int[] array = new int[2];
    Object[] strings = new String[1];
    int step = of('s', 0);
    for (int kind = 0; kind < 7; kind++) {
      try {
        if (kind == 0) hits = 1 / of('a', 0); // guards: a == 0
        if (kind == 1) array[of('b', 2)] = 1; // guards: !(b >= 0 && b < 2)
        if (kind == 2) array = new int[of('c', -1)]; // guards: c < 0
        if (kind == 3) strings[0] = this;
        if (kind == 4) hits = ((int[]) strings[0]).length;
        if (kind == 5) array = (int[]) (Object) strings;
        if (kind == 6) Broken.value = 1;
        step += 100;
      } catch (RuntimeException | LinkageError expected) {
        step++;
      }
    }
    if (step > 0) hits++; // path: s + 7 > 0
  }

  @Test
  public void aConstructorCanFailBeforeItHasAHandler() {
    try {
      new RefusedBySuper(of('a', 1));
    } catch (Carrier caught) {
      if (caught.load > 0) hits++; // path: a + 1 > 0
    }
    try {
      new RefusedByTheJdk();
    } catch (IllegalArgumentException expected) {
      if (of('b', 1) > 0) hits++; // path: b > 0
    }
  }

  @Test
  public void unseenCodeCanSwallowAnException() {
    int a = of('a', 1);
    Untraced.swallow(() -> descend(1, 0));
    Untraced.swallow(() -> new RefusedBySuper(0));
    Untraced.swallow(RefusedByTheJdk::new);
    Untraced.swallow(RefusedInThePrologue::new);
    if (a > 0) hits++; // path: a > 0
  }
}
