package mendel.probe;

import java.util.List;

/**
 * What the probes for values call. At an entry they pass the method's activation from one call to
 * the next. A probe that runs out of stack or memory only loses its own sample.
 */
public final class Values {
  /** Null while no values are wanted. */
  private static volatile ValueLog log;

  /** The log's own flags. Tests that make billions of calls pay only for a look at these. */
  private static boolean[] resting = new boolean[0];

  private Values() {}

  /** Holds until the next call. The lists are described at {@code ValueWatch} in Rust. */
  public static void watch(List<String> classes, List<Long> methods, int skippedHashes) {
    log = methods.isEmpty() ? null : new ValueLog(classes, methods);
    resting = log == null ? new boolean[0] : log.resting;
    if (log != null) {
      // Loads the runtime's classes now, since a probe may first run when the stack is nearly full.
      new ValueWriter(log.layouts).warmUp();
      new Activation(log.stack());
    }
    // HotSpot hands out the same identity hashes in every run, which would hide what they decide.
    for (int i = 0; i < skippedHashes; i++) {
      System.identityHashCode(new Object());
    }
  }

  /** Returns the records since the last call as Base64, or null if there are none. */
  public static byte[] drain() {
    ValueLog current = log;
    return current == null ? null : current.drain();
  }

  private static boolean isAwake(int method) {
    boolean[] flags = resting;
    return method < flags.length && !flags[method];
  }

  public static Object enter(int method, Object receiver) {
    return isAwake(method) ? push(method, receiver) : null;
  }

  private static Object push(int method, Object receiver) {
    ValueLog current = log;
    return current == null ? null : current.stack().enter(method, receiver);
  }

  public static Object argument(Object activation, Object value) {
    if (activation != null) {
      ((Activation) activation).argument(value);
    }
    return activation;
  }

  /** {@code tag} tells the primitive type, and a floating-point number comes as its bits. */
  public static Object argument(Object activation, long value, int tag) {
    if (activation != null) {
      ((Activation) activation).argument(tag, value);
    }
    return activation;
  }

  public static void entered(Object activation) {
    if (activation != null) {
      ((Activation) activation).readFields();
    }
  }

  public static long bits(double value) {
    return Double.doubleToLongBits(value);
  }

  /** A constructor is about to call {@code super(...)}, where no handler can cover it. */
  public static void delegating(int method) {
    Activation top = find(method);
    if (top != null) {
      top.isDelegating = true;
    }
  }

  public static void constructed(Object receiver, int method) {
    Activation top = find(method);
    if (top != null) {
      top.isDelegating = false;
      top.receiver = receiver;
    }
  }

  public static void returned(long value, int tag, int method, int exit) {
    if (isAwake(method)) {
      leave(method, exit, tag, value, null);
    }
  }

  public static void returned(Object value, int method, int exit) {
    if (isAwake(method)) {
      leave(method, exit, ValueWriter.OBJECT, 0, value);
    }
  }

  private static void leave(int method, int exit, int tag, long number, Object object) {
    Activation top = find(method);
    if (top != null) {
      top.leave(exit, tag, number, object);
    }
  }

  public static void threw(Throwable thrown, int method) {
    try {
      for (Activation top = find(method); top != null; top = top.stack.delegatingTop()) {
        top.leave(-1, ValueWriter.THROWN, 0, thrown);
      }
    } catch (VirtualMachineError exhausted) {
      // The program's exception must go on. An outer exit will drop this activation.
      return;
    }
  }

  private static Activation find(int method) {
    ValueLog current = log;
    return current == null || !isAwake(method) ? null : current.stack().find(method);
  }
}
