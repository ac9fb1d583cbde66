package mendel.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** Describes exceptions and stacks as plain data of bounded size. */
public final class Snapshots {
  private static final int TOP_FRAMES = 60;
  private static final int BOTTOM_FRAMES = 140;
  private static final int MAX_MESSAGE_CHARS = 20_000;
  private static final int MAX_NESTING = 12;
  private static final int MAX_EXCEPTIONS = 64;

  private static final List<String> BUNDLES =
      Arrays.asList(
          "org.opentest4j.MultipleFailuresError",
          "org.junit.runners.model.MultipleFailureException");

  private Snapshots() {}

  public static Map<String, Object> thrown(Throwable thrown) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    seen.add(thrown);
    return Muting.during(() -> describe(thrown, 0, seen));
  }

  /** Describes a value without running any of the program's code. */
  public static Object shallow(Object value) {
    return Snapshot.shallow().take(value);
  }

  /** A very deep stack keeps both of its ends: where it failed, and the test that led there. */
  public static List<Object> frames(StackTraceElement[] stack) {
    List<Object> frames = new ArrayList<>();
    for (int i = 0; i < stack.length; i++) {
      if (stack[i] != null && (i < TOP_FRAMES || i >= stack.length - BOTTOM_FRAMES)) {
        frames.add(frame(stack[i]));
      }
    }
    return frames;
  }

  private static Map<String, Object> frame(StackTraceElement element) {
    Map<String, Object> frame = new LinkedHashMap<>();
    frame.put("class", element.getClassName());
    frame.put("method", element.getMethodName());
    frame.put("file", element.getFileName());
    frame.put("line", element.getLineNumber() > 0 ? element.getLineNumber() : null);
    return frame;
  }

  private static Map<String, Object> describe(Throwable thrown, int depth, Set<Throwable> seen) {
    List<Object> classes = new ArrayList<>();
    for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
      classes.add(TypeNames.of(type));
    }
    StackTraceElement[] stack = orNull(thrown::getStackTrace);
    Map<String, Object> described = new LinkedHashMap<>();
    described.put("classes", classes);
    described.put("message", shortened(orNull(thrown::getMessage)));
    described.put("stack", stack == null ? new ArrayList<>() : frames(stack));

    // Parts are claimed first, since a bundle may also name one of them as its cause.
    List<Throwable> parts = new ArrayList<>();
    for (Object part : parts(thrown)) {
      if (admit(part, depth, seen)) {
        parts.add((Throwable) part);
      }
    }
    Throwable cause = orNull(thrown::getCause);
    described.put("cause", admit(cause, depth, seen) ? describe(cause, depth + 1, seen) : null);
    List<Object> suppressed = new ArrayList<>();
    for (Throwable part : parts) {
      suppressed.add(describe(part, depth + 1, seen));
    }
    described.put("suppressed", suppressed);
    return described;
  }

  private static boolean admit(Object nested, int depth, Set<Throwable> seen) {
    return nested instanceof Throwable
        && depth < MAX_NESTING
        && seen.size() < MAX_EXCEPTIONS
        && seen.add((Throwable) nested);
  }

  private static List<Object> parts(Throwable thrown) {
    List<Object> parts = new ArrayList<>();
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      if (BUNDLES.contains(type.getName())) {
        Class<?> bundle = type;
        Object failures = orNull(() -> bundle.getMethod("getFailures").invoke(thrown));
        if (failures instanceof List) {
          parts.addAll((List<?>) failures);
        }
      }
    }
    Collections.addAll(parts, (Object[]) thrown.getSuppressed());
    return parts;
  }

  private static String shortened(String message) {
    if (message == null || message.length() <= MAX_MESSAGE_CHARS) {
      return message;
    }
    boolean splitsPair = Character.isHighSurrogate(message.charAt(MAX_MESSAGE_CHARS - 1));
    return message.substring(0, MAX_MESSAGE_CHARS - (splitsPair ? 1 : 0)) + "...";
  }

  /** An exception class can override its getters with code that throws. */
  private static <T> T orNull(Callable<T> getter) {
    try {
      return getter.call();
    } catch (Throwable failure) {
      return null;
    }
  }
}
