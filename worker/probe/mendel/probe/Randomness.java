package mendel.probe;

/** Notes whether probed code drew on a random source that has no seed. */
public final class Randomness {
  private static volatile boolean wasRead;

  private Randomness() {}

  public static void read() {
    if (!wasRead && !Muting.isMuted()) {
      wasRead = true;
    }
  }

  static boolean drain() {
    boolean result = wasRead;
    wasRead = false;
    return result;
  }
}
