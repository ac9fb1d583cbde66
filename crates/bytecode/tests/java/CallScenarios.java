import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

public class CallScenarios {
  static double all(
      boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) {
    return d * 2;
  }

  static void take(Object... values) {}

  static int same(int value) {
    return value;
  }

  static int sum(int n) {
    return n == 0 ? 0 : n + sum(n - 1); // watch recursion
  }

  static void primitives() {
    all(true, (byte) -1, 'c', (short) 2, 3, 4L, 5.5f, 6.5, null); // watch primitives
  }

  static void receivers() {
    List<String> list = new ArrayList<>(Arrays.asList("a"));
    list.add("b"); // watch receivers
    new StringBuilder("x").length(); // watch receivers
    Integer.parseInt("x"); // watch receivers
  }

  static void comparisons() {
    int i = 1;
    long j = 2;
    float f = 3;
    double d = 4;
    Object o = "o";
    boolean b = i < 5; // watch comparisons
    b = j == 6; // watch comparisons
    b = f > 7; // watch comparisons
    b = d <= 8; // watch comparisons
    b = o == "p"; // watch comparisons
    b = o != null; // watch comparisons
    b = i > 0; // watch comparisons
  }

  static void loop() {
    for (int i = 0; i < 3; i++) {
      same(i); // watch loop
      same(-1); // unwatched
    }
  }

  static void recursion() {
    sum(3);
  }

  static void threads() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int t = 0; t < 4; t++) {
      int own = t;
      Runnable work =
          () -> {
            for (int i = 0; i < 1_000; i++) {
              Math.max(own, own); // watch threads, log threads
            }
          };
      threads.add(new Thread(work));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  static void logged() {
    List<Object> own =
        new ArrayList<Object>() {
          @Override
          public java.util.Iterator<Object> iterator() {
            Runtime.getRuntime().halt(1);
            return null;
          }
        };
    Runnable lambda = () -> {};
    Object[] values = {Arrays.asList(1), own, Collections.unmodifiableList(own), lambda};
    take(values); // log logged
  }

  static void flood() {
    for (int i = 0; i < 6_000; i++) {
      same(i); // log flood
    }
  }

  static void collected() {
    WeakReference<Object> weak = new WeakReference<>(new Object());
    System.gc();
    take(weak.get()); // watch collected
  }
}
