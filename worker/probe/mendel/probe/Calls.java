package mendel.probe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the probes at calls and comparisons invoke: {@code begin}, {@code argument} for each
 * operand, {@code ready}, and after a call {@code returned}.
 *
 * <p>The event travels in the probed method's own frame, so threads and recursion cannot mix two
 * up. It is null at a site that nobody watches, where nothing is boxed or allocated.
 */
public final class Calls {
  private static final int MAX_LOGGED_EVENTS = 5_000;
  private static final int MAX_LOGGED_WEIGHT = 200_000;

  private static final Object LOCK = new Object();
  private static final Map<String, Event> LATEST = new LinkedHashMap<>();
  private static final List<Object> LOG = new ArrayList<>();
  private static int logWeight;
  private static volatile boolean logCut;
  private static volatile Set<String> watchedSites = Collections.emptySet();
  private static volatile Set<String> loggedSites = Collections.emptySet();

  private Calls() {}

  static void watch(List<String> watched, List<String> logged) {
    if (!watched.isEmpty() || !logged.isEmpty()) {
      rehearse();
    }
    watchedSites = watched.isEmpty() ? Collections.emptySet() : new HashSet<>(watched);
    loggedSites = logged.isEmpty() ? Collections.emptySet() : new HashSet<>(logged);
  }

  /** Initializes the classes that take snapshots, which a probe on a full stack could not. */
  private static void rehearse() {
    Event event = new Event("", true, true);
    event.addArgument(Collections.singletonMap("", new Object[] {new Object()}));
    event.snapshotOperands();
  }

  static void drainInto(Map<String, Object> recording) {
    synchronized (LOCK) {
      List<Object> watched = new ArrayList<>();
      for (Event event : LATEST.values()) {
        watched.add(event.describeWatched());
      }
      recording.put("watched", watched);
      recording.put("log", new ArrayList<>(LOG));
      recording.put("log_cut", logCut);
      LATEST.clear();
      LOG.clear();
      logWeight = 0;
      logCut = false;
    }
  }

  public static Object begin(String site) {
    boolean watched = watchedSites.contains(site);
    boolean logged = loggedSites.contains(site) && !logCut;
    return (watched || logged) && !Muting.isMuted() ? new Event(site, watched, logged) : null;
  }

  public static Object begin(Object receiver, String site) {
    Object event = begin(site);
    if (event != null) {
      ((Event) event).setReceiver(receiver);
    }
    return event;
  }

  public static Object argument(Object event, Object value) {
    if (event != null) {
      ((Event) event).addArgument(value);
    }
    return event;
  }

  public static Object argument(Object event, boolean value) {
    return event == null ? null : argument(event, Boolean.valueOf(value));
  }

  public static Object argument(Object event, byte value) {
    return event == null ? null : argument(event, Byte.valueOf(value));
  }

  public static Object argument(Object event, char value) {
    return event == null ? null : argument(event, Character.valueOf(value));
  }

  public static Object argument(Object event, short value) {
    return event == null ? null : argument(event, Short.valueOf(value));
  }

  public static Object argument(Object event, int value) {
    return event == null ? null : argument(event, Integer.valueOf(value));
  }

  public static Object argument(Object event, long value) {
    return event == null ? null : argument(event, Long.valueOf(value));
  }

  public static Object argument(Object event, float value) {
    return event == null ? null : argument(event, Float.valueOf(value));
  }

  public static Object argument(Object event, double value) {
    return event == null ? null : argument(event, Double.valueOf(value));
  }

  /** Publishes the event, now that all its operands are known. */
  public static Object ready(Object event) {
    if (event != null) {
      publish((Event) event);
    }
    return event;
  }

  /** Ends a comparison, a constructor or a method without a result. */
  public static void returned(Object event) {
    if (event != null) {
      ((Event) event).finish();
    }
  }

  public static void returned(Object result, Object event) {
    if (event != null) {
      ((Event) event).finish(result);
    }
  }

  public static void returned(boolean result, Object event) {
    if (event != null) {
      returned(Boolean.valueOf(result), event);
    }
  }

  public static void returned(byte result, Object event) {
    if (event != null) {
      returned(Byte.valueOf(result), event);
    }
  }

  public static void returned(char result, Object event) {
    if (event != null) {
      returned(Character.valueOf(result), event);
    }
  }

  public static void returned(short result, Object event) {
    if (event != null) {
      returned(Short.valueOf(result), event);
    }
  }

  public static void returned(int result, Object event) {
    if (event != null) {
      returned(Integer.valueOf(result), event);
    }
  }

  public static void returned(long result, Object event) {
    if (event != null) {
      returned(Long.valueOf(result), event);
    }
  }

  public static void returned(float result, Object event) {
    if (event != null) {
      returned(Float.valueOf(result), event);
    }
  }

  public static void returned(double result, Object event) {
    if (event != null) {
      returned(Double.valueOf(result), event);
    }
  }

  private static void publish(Event event) {
    event.snapshotOperands();
    synchronized (LOCK) {
      if (event.isWatched) {
        LATEST.remove(event.site);
        LATEST.put(event.site, event);
      }
      if (event.isLogged) {
        if (LOG.size() < MAX_LOGGED_EVENTS && logWeight < MAX_LOGGED_WEIGHT) {
          LOG.add(event.describeLogged());
          logWeight += event.loggedWeight();
        } else {
          logCut = true;
        }
      }
    }
  }
}
