package mendel.runner;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The settings of the JVM that tests commonly change, and that a new class loader would keep. */
final class GlobalState {
  // Reading the default time zone sets a property, so it comes first.
  private final TimeZone timeZone = TimeZone.getDefault();
  private final Properties properties = System.getProperties();
  private final Properties values = (Properties) properties.clone();
  private final Locale locale = Locale.getDefault();
  private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
  private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
  private final InputStream in = System.in;
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();

  void restore() {
    TimeZone.setDefault(timeZone);
    properties.keySet().retainAll(values.keySet());
    properties.putAll(values);
    System.setProperties(properties);
    Locale.setDefault(locale);
    Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
    Locale.setDefault(Locale.Category.FORMAT, formatLocale);
    System.setIn(in);
    System.setOut(out);
    System.setErr(err);
    Thread.currentThread().setContextClassLoader(contextLoader);
  }
}
