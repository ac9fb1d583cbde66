package mendel.probe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** The runner's side of the probes: says what to note during a test, and collects it afterwards. */
public final class Probe {
  private static final Set<Integer> STUBS = new ConcurrentSkipListSet<>();

  static {
    // A class whose initializer overflows the stack stays unusable, so none may wait for a probe.
    Muting.isMuted();
    Entries.entered(1);
    Entries.drain();
    drain();
  }

  private Probe() {}

  /** Holds until the next call. */
  public static void watch(List<String> sites, List<String> loggedSites, long clockShiftMillis) {
    Calls.watch(sites, loggedSites);
    Clocks.shiftBy(clockShiftMillis);
  }

  /** Says whether classes with trace probes are to record. Holds until the next call. */
  public static void trace(boolean isWanted) {
    Trace.setWanted(isWanted);
  }

  /** Returns what was recorded since the last call, and forgets it. */
  public static Map<String, Object> drain() {
    Map<String, Object> recording = new LinkedHashMap<>();
    Map<String, Object> part = Trace.drain();
    if (part != null) {
      recording.put("trace", Collections.singletonList(part));
    }
    Calls.drainInto(recording);
    recording.put("escaped", Exits.drain());
    recording.put("lines", Lines.drain());
    recording.put("goals", Coverage.drain());
    recording.put("felt", Faults.drain());
    List<Integer> stubs = new ArrayList<>(STUBS);
    STUBS.removeAll(stubs);
    recording.put("stubs", stubs);
    recording.put("read_clock", Clocks.drain());
    recording.put("read_random", Randomness.drain());
    return recording;
  }

  /** Notes that a stub was reached, and returns the error for it to throw. */
  public static Error stub(int number) {
    if (!Muting.isMuted()) {
      STUBS.add(number);
    }
    return new Error("Mendel stub " + number + ": this code does not compile");
  }
}
