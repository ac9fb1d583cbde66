package mendel.invoker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import mendel.common.Channel;
import mendel.common.Message;

/** The invoker worker: runs batches of call sequences by reflection. */
public final class InvokerMain {
  private static final String[] OF_MACHINE = {
    "user.name", "user.home", "os.version", "java.vendor", "java.vm.version"
  };

  private InvokerMain() {}

  public static void main(String[] arguments) throws IOException {
    Channel channel = new Channel();
    channel.listen(message -> false);
    silence();
    Watchdog watchdog = new Watchdog(channel);
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    Properties own = (Properties) System.getProperties().clone();
    Members members = null;
    while (true) {
      Message request = channel.next();
      if (request.has("members")) {
        TimeZone.setDefault(
            request.has("zone") ? TimeZone.getTimeZone(request.text("zone")) : zone);
        System.setProperty("user.timezone", TimeZone.getDefault().getID());
        Locale.setDefault(
            request.has("locale") ? Locale.forLanguageTag(request.text("locale")) : locale);
        members = new Members(request);
        for (String key : OF_MACHINE) {
          System.setProperty(key, own.getProperty(key) + (members.isElsewhere ? "0" : ""));
        }
      } else {
        new Batch(request, members).run(watchdog);
      }
    }
  }

  private static void silence() {
    OutputStream nowhere =
        new OutputStream() {
          @Override
          public void write(int ignored) {}

          @Override
          public void write(byte[] ignored, int from, int count) {}
        };
    System.setOut(new PrintStream(nowhere));
    System.setErr(new PrintStream(nowhere));
  }
}
