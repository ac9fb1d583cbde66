package mendel.probe;

import java.util.Map;

/** What the trace probes call. The tags are those of {@code crates/symbolic/src/trace}. */
public final class Trace {
  static final int INT = 0;
  static final int LONG = 1;
  static final int FLOAT = 2;
  static final int DOUBLE = 3;
  static final int TICK = 4;
  static final int HANDLER = 5;
  static final int THREAD = 6;

  /** From here on, an event names an object. */
  static final int REFERENCE = 7;

  static final int CONSTRUCTED = 8;
  static final int ENTER = 9;
  static final int UNWIND = 10;
  static final int CATCH = 11;

  private static final Object LOCK = new Object();

  /** Null while no trace is wanted. */
  private static volatile TracePart part;

  private Trace() {}

  public static void enter(String method) {
    record(ENTER, 0, method);
  }

  public static void value(int value) {
    record(INT, value, null);
  }

  public static void value(long value) {
    record(LONG, value, null);
  }

  public static void value(float value) {
    record(FLOAT, Integer.reverseBytes(Float.floatToRawIntBits(value)), null);
  }

  public static void value(double value) {
    record(DOUBLE, Long.reverseBytes(Double.doubleToRawLongBits(value)), null);
  }

  public static void value(Object value) {
    record(REFERENCE, 0, value);
  }

  public static void values(int left, int right) {
    value(left);
    value(right);
  }

  public static void same(Object left, Object right) {
    value(left == right ? 1 : 0);
  }

  public static void isNull(Object value) {
    same(value, null);
  }

  public static void tick() {
    record(TICK, 0, null);
  }

  public static void constructed(Object value) {
    record(CONSTRUCTED, 0, value);
  }

  public static void caught(Object thrown, String method, int handler) {
    record(CATCH, 0, method);
    record(HANDLER, handler, null);
    record(REFERENCE, 0, thrown);
    cutAfter(thrown);
  }

  public static void unwound(Object thrown, String method) {
    record(UNWIND, 0, method);
    record(REFERENCE, 0, thrown);
    cutAfter(thrown);
  }

  /** Such an error can start inside a probe, so events may be missing from here on. */
  private static void cutAfter(Object thrown) {
    TracePart current = part;
    if (current != null
        && (thrown instanceof StackOverflowError || thrown instanceof OutOfMemoryError)) {
      current.track().isCut = true;
      current.isCut = true;
    }
  }

  private static void record(int tag, long number, Object subject) {
    TracePart current = part;
    if (current == null) {
      return;
    }
    TracePart.Track track = current.track();
    if (track.isCut || track.muted[0]) {
      return;
    }
    // One lock gives one order for all threads, which replay needs to follow the heap.
    synchronized (LOCK) {
      try {
        if (current == part) {
          current.write(track, tag, number, subject);
        }
      } catch (VirtualMachineError exhausted) {
        track.isCut = true;
        current.isCut = true;
      }
    }
  }

  static void setWanted(boolean isWanted) {
    part = isWanted ? new TracePart() : null;
    // Loads the runtime's classes now, since a probe may first run when the stack is nearly full.
    value(new int[0]);
    drain();
  }

  /** Returns the events since the last call, or null if there were none. */
  static Map<String, Object> drain() {
    TracePart finished;
    synchronized (LOCK) {
      finished = part;
      part = finished == null ? null : new TracePart();
    }
    return finished == null ? null : finished.export();
  }
}
