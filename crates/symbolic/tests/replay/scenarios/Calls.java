import static mendel.probe.Literals.of;

import java.lang.reflect.Proxy;
import java.util.AbstractList;
import java.util.Collections;
import org.junit.Test;

public class Calls {
  static int hits;

  interface Shape {
    default int twice(int x) {
      return 2 * x;
    }
  }

  static class Base implements Shape {
    final int size;

    Base(int size) {
      this.size = size;
      announce();
    }

    void announce() {}

    int next(long pad, int x) {
      return x + 1;
    }

    static int same(int x) {
      return x;
    }
  }

  static class Derived extends Base {
    Derived(int size) {
      super(size > 0 ? size : -size); // path: a > 0
    }

    @Override
    int next(long pad, int x) {
      return super.next(pad, x) * size;
    }
  }

  static class UntracedDerived extends Base {
    UntracedDerived() {
      super(0);
    }

    @Override
    int next(long pad, int x) {
      return super.next(pad, x) + 100;
    }
  }

  static class Untraced {
    static int same(int x) {
      return Base.same(x + 1);
    }
  }

  static class Lazy {
    static int first = Base.same(of('z', 4));

    static int plusFirst(int x) {
      return x + first;
    }
  }

  static class Lazier {
    static int first = of('y', 4);
  }

  @Test
  public void overrides() {
    Base base = new Derived(of('a', 3));
    if (base.next(0, of('b', 1)) > 0) hits++; // path: (b + 1) * a > 0
    if (base.twice(Derived.same(base.size)) > 0) hits++; // path: a * 2 > 0
  }

  @Test
  public void anInnerClassCapturesBeforeItsSuperCall() {
    int a = of('a', 3);
    new Base(1) {
      @Override
      void announce() {
        if (a > 2) hits++; // path: a > 2
      }
    };
  }

  @Test
  public void classInitialisersRunInsideAnInstruction() {
    if (Lazy.plusFirst(of('a', 1)) > 0) hits++; // path: a + z > 0
    if (of('b', 1) < Lazier.first) hits++; // path: b < y
  }

  @Test
  public void unseenCodeWithTheSameMethodNameIsNoBody() {
    Base base = new UntracedDerived();
    if (base.next(0, of('a', 1)) > 0) hits++; // path: ~Calls$Base.next(0L, a) > 0
    if (Untraced.same(of('b', 1)) > 0) hits++; // path: ~Calls$Untraced.same(b) > 0
  }

  @Test
  public void aWrapperOfTheJdkCallsBack() {
    AbstractList<String> list =
        new AbstractList<String>() {
          @Override
          public String get(int index) {
            return index > 0 ? "x" : "y"; // path: ?
          }

          @Override
          public int size() {
            return 2;
          }
        };
    Collections.synchronizedList(list).get(of('a', 1));
  }

  @Test
  public void aMockSkipsTheBody() {
    Class<?>[] types = {Shape.class};
    Shape mock = (Shape) Proxy.newProxyInstance(getClass().getClassLoader(), types, (a, b, c) -> 7);
    if (mock.twice(of('a', 1)) > 0) hits++; // path: ~Calls$Shape.twice(a) > 0
  }

  static int tooLargeForProbes(int x) {
    x += hits * hits; // 4000 times
    return Base.same(x);
  }

  @Test
  public void aMethodWithoutRoomForProbesIsOpaque() {
    if (tooLargeForProbes(of('a', 1)) > 0) hits++; // path: ~Calls.tooLargeForProbes(a) > 0
  }

  @Test
  public void reflectionPassesArgumentsAndResults() throws Exception {
    Base base = Base.class.getDeclaredConstructor(int.class).newInstance(of('a', 300));
    int same = (int) Base.class.getDeclaredMethod("same", int.class).invoke(null, base.size);
    if (same > 0) hits++; // path: a > 0
  }
}
