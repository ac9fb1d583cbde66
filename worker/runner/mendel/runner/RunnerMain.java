package mendel.runner;

import java.io.IOException;
import java.net.URLClassLoader;
import mendel.common.Channel;
import mendel.common.Message;
import mendel.probe.Faults;
import mendel.probe.Literals;
import mendel.probe.Probe;
import mendel.probe.Values;

/** The runner worker: runs tests on the main thread, one request after another. */
public final class RunnerMain {
  private RunnerMain() {}

  public static void main(String[] arguments) throws IOException {
    Channel channel = new Channel();
    Reporter reporter = new Reporter(channel);
    channel.listen(reporter::answerInspection);
    try {
      channel.send("ready", "frameworks", Frameworks.locate());
      Message setup = channel.next();
      System.setProperty("java.class.path", setup.text("class_path"));
      Frameworks frameworks = new Frameworks(setup, reporter);
      reporter.watchForFaults(setup.number("output_limit"));
      while (true) {
        serve(channel.next(), frameworks);
        channel.send("done");
      }
    } catch (OutOfMemoryError exhausted) {
      reporter.outOfMemory();
    } catch (Throwable unexpected) {
      reporter.crashed(unexpected);
    }
  }

  private static void serve(Message request, Frameworks frameworks) throws IOException {
    GlobalState before = new GlobalState();
    Message watch = request.object("watch");
    try (URLClassLoader fresh = Frameworks.loader(request.texts("classpath"))) {
      ClassLoader loader = fresh.getURLs().length == 0 ? fresh.getParent() : fresh;
      Thread.currentThread().setContextClassLoader(loader);
      Probe.watch(
          watch.texts("sites"), watch.texts("logged_sites"), watch.number("clock_shift_millis"));
      Message literals = watch.object("literals");
      Literals.override(literals.names(), literals::text);
      Probe.trace(watch.flag("trace"));
      Faults.switchOn(watch.has("fault") ? (int) watch.number("fault") : -1);
      Message values = watch.object("values");
      Values.watch(
          values.texts("classes"),
          values.numbers("methods"),
          (int) values.number("skipped_hashes"));
      frameworks.run(request, loader);
    } finally {
      before.restore();
    }
  }
}
