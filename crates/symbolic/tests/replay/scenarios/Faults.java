import static mendel.probe.Literals.of;

import java.util.concurrent.Semaphore;
import org.junit.BeforeClass;
import org.junit.Test;

public class Faults {
  static final Semaphore GO = new Semaphore(0);
  static Thread waiting;
  static int hits;

  @BeforeClass
  public static void startAThread() {
    waiting = new Thread(Faults::waitAndGoOn);
    waiting.start();
    while (!GO.hasQueuedThreads()) Thread.yield();
  }

  static void waitAndGoOn() {
    GO.acquireUninterruptibly();
    if (hits >= 0) decide();
  }

  static void decide() {
    if (of('a', 1) > 0) hits++;
  }

  synchronized void descend() {
    try {
      synchronized (this) {
        descend();
      }
    } finally {
      hits++;
    }
  }

  @Test
  public void leftOverThread() throws InterruptedException {
    GO.release();
    waiting.join();
  }

  @Test(expected = StackOverflowError.class)
  public void overflow() {
    decide();
    descend();
  }

  @Test
  public void endless() {
    decide();
    long noise = 1;
    while (noise != 0 && hits++ < 1000000) noise *= 0x9E3779B97F4A7C15L;
    if (of('b', 1) > 0) hits++;
  }
}
