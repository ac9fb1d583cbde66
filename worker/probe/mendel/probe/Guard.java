package mendel.probe;

import java.io.File;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Member;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.util.regex.Pattern;

/** What the guard's probes call. It throws where a run must not go on, and remembers why. */
public final class Guard {
  /** The one name that a run may look for: it is the same on every machine, namely missing. */
  private static final Pattern MISSING = Pattern.compile("no-such-file([./]\\w+)*");

  /** The JDK's classes that reflection may reach, since their members have no probes. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "java\\.(math|text|time|lang\\.annotation|util\\.(function|regex))\\..*"
              + "|java\\.util\\.(?!Formatter|Timer|Locale|TimeZone)[\\w$]+"
              + "|java\\.lang\\.(?!System|Runtime$|Process|Thread|Class|Module)[\\w$]+");

  /** Libraries ask these by reflection, to run on JDKs that lack them. */
  private static final Pattern INQUIRY =
      Pattern.compile(
          "java\\.lang\\.(Class|Module|reflect\\.\\w+) (is|can|get(?!Resource)[A-Z]).*"
              + "|java\\.lang\\.Runtime(\\$Version \\w+| version)");

  private static final int LARGEST_ALLOCATION = 1 << 20;
  private static final int MOST_DIGITS = 4096;
  private static final int ITEMS_PER_STEP = 32;
  private static final Error STOP = new Error("stopped by Mendel's guard");

  /** Stands for a file whose class answers the call itself, and so under the guard. */
  static final Object OVERRIDDEN = new Object();

  /** Not volatile, for speed: a watchdog that empties it is heard sooner or later. */
  public static long fuel = Long.MAX_VALUE;

  /** The call that was refused, if any. */
  public static String refused;

  public static boolean isExhausted;

  /** The latest exception that guarded code made and threw. */
  public static Throwable thrownOnPurpose;

  private Guard() {}

  public static void step() {
    if (--fuel < 0) {
      exhaust();
    }
  }

  public static void allocate(int size) {
    fuel -= Math.max(size, 0) / ITEMS_PER_STEP;
    if (size > LARGEST_ALLOCATION || fuel < 0) {
      exhaust();
    }
  }

  public static void countDigits(int count) {
    if (Math.abs((long) count) > MOST_DIGITS) {
      exhaust();
    }
  }

  public static void throwing(Throwable thrown) {
    thrownOnPurpose = thrown;
  }

  public static void refuse(String call) {
    refused = call;
    throw STOP;
  }

  /** Stands in for a method reference, which is never called. */
  public static Object disarmed(Object function, String call) {
    Class<?> type = function.getClass();
    InvocationHandler refusal =
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() != Object.class) {
            refuse(call);
          }
          return arguments == null ? method.invoke(call) : proxy == arguments[0];
        };
    return Proxy.newProxyInstance(type.getClassLoader(), type.getInterfaces(), refusal);
  }

  public static void refuseFile(Object receiver, String call) {
    if (receiver instanceof File) {
      refuse(call);
    }
  }

  /** The file that a virtual call without arguments would really touch. */
  public static Object touched(Object file, String call) throws NoSuchMethodException {
    String method = call.substring(call.lastIndexOf('.') + 1);
    boolean isOverridden =
        file != null
            && file.getClass() != File.class
            && file.getClass().getMethod(method).getDeclaringClass().getClassLoader() != null;
    return isOverridden ? OVERRIDDEN : file;
  }

  /** What a run finds in the file system would decide what the written test does elsewhere. */
  public static void reads(Object place, String call) {
    if (place == null || place == OVERRIDDEN || Grants.canRead(place)) {
      return;
    }
    boolean isResource =
        place instanceof URL && place.toString().matches("(jrt:|jar:file:/[^/]).*");
    if (!isResource && !MISSING.matcher(place.toString()).matches()) {
      boolean isRemote = place instanceof URL && !place.toString().matches("file:/[^/].*");
      if (isRemote || !isInitialising(Thread.currentThread())) {
        refuse(call);
      }
    }
  }

  public static void reflects(Object target, String call) {
    if (target != null) {
      Class<?> owner =
          target instanceof Member ? ((Member) target).getDeclaringClass() : (Class<?>) target;
      ClassLoader loader = owner.getClassLoader();
      boolean isOfJdk = loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
      String member = target instanceof Member ? ((Member) target).getName() : "";
      if (isOfJdk
          && !HARMLESS.matcher(owner.getName()).matches()
          && !INQUIRY.matcher(owner.getName() + " " + member).matches()) {
        refuse(call + " on " + owner.getName());
      }
    }
  }

  /** A class whose initializer is cut short could never be used again. */
  public static boolean isInitialising(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        return true;
      }
    }
    return false;
  }

  private static void exhaust() {
    if (!isExhausted && isInitialising(Thread.currentThread())) {
      fuel = Math.max(fuel, LARGEST_ALLOCATION);
      return;
    }
    isExhausted = true;
    throw STOP;
  }
}
