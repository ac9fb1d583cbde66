import static mendel.probe.Literals.of;

import org.junit.Before;
import org.junit.Test;

public class Threads {
  int prepared;
  int hits;

  @Before
  public void prepare() {
    prepared = of('p', 1);
  }

  @Test(timeout = 100000)
  public void aTestWithATimeoutRunsInAnotherThread() {
    if (prepared > 0) hits++; // path: p > 0
  }

  @Test
  public void threadsInterleave() throws InterruptedException {
    int[] sums = {of('a', 0), of('b', 0)};
    Thread[] threads = new Thread[2];
    for (int i = 0; i < 2; i++) {
      int own = i;
      threads[i] = new Thread(() -> count(sums, own));
      threads[i].start();
    }
    for (Thread thread : threads) thread.join();
    if (sums[0] > 0 && sums[1] > 0) hits++; // path: a + 200 > 0; b + 200 > 0
  }

  static void count(int[] sums, int own) {
    for (int i = 0; i < 200; i++) {
      sums[own]++;
      Thread.yield();
    }
  }
}
