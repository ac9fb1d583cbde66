package mendel.invoker;

import java.util.concurrent.locks.LockSupport;
import mendel.common.Channel;
import mendel.probe.Guard;

/**
 * Ends a sequence that spends time but no fuel, such as one that waits or loops inside the JDK. If
 * an interrupt does not help, it sends what the batch has so far and ends the JVM.
 */
final class Watchdog {
  private static final long TICK_NANOS = 50_000_000;
  private static final int TICKS_TO_INTERRUPT = 8;
  private static final int TICKS_TO_HALT = 20;
  private static final int TICKS_TO_INITIALISE = 200;

  private final Channel channel;
  private final Thread invoker = Thread.currentThread();
  private volatile Batch batch;
  private volatile int ticks;
  private volatile boolean hasIntervened;

  Watchdog(Channel channel) {
    this.channel = channel;
    Thread thread = new Thread(this::keepWatch, "mendel-watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  /** Says that the batch starts its next sequence. */
  void watch(Batch running) {
    ticks = 0;
    hasIntervened = false;
    batch = running;
  }

  boolean hasIntervened() {
    return hasIntervened;
  }

  synchronized void finish(Batch done) {
    batch = null;
    channel.send(done.answer());
  }

  private void keepWatch() {
    while (true) {
      LockSupport.parkNanos(TICK_NANOS);
      check();
    }
  }

  private synchronized void check() {
    if (batch == null || ++ticks < TICKS_TO_INTERRUPT * batch.slowness()) {
      return;
    }
    if (ticks < TICKS_TO_INITIALISE && Guard.isInitialising(invoker)) {
      return;
    }
    if (ticks >= TICKS_TO_HALT * batch.slowness()) {
      try {
        channel.send(batch.answer());
      } finally {
        Runtime.getRuntime().halt(1);
      }
    }
    hasIntervened = true;
    Guard.fuel = 0;
    invoker.interrupt();
  }
}
