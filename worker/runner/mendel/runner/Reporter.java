package mendel.runner;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import mendel.common.Channel;
import mendel.common.Message;
import mendel.probe.Probe;
import mendel.probe.Snapshots;
import mendel.probe.Values;

/** Tells Mendel what is planned, what starts and how it ends. Mendel draws the conclusions. */
public final class Reporter {
  private static final byte[] OUT_OF_MEMORY = Channel.encode("out_of_memory");

  private final Channel channel;
  private final Thread mainThread = Thread.currentThread();
  private final Map<Integer, Thread> threads = new ConcurrentHashMap<>();
  private final AtomicLong printed = new AtomicLong();
  private final Map<Integer, Node> running = new ConcurrentHashMap<>();
  private final Credits credits;
  private List<String> searched = Collections.emptyList();
  private int nodes;

  /** Given up when memory runs out, so that there is room to say so. */
  private byte[] reserve = new byte[1 << 18];

  Reporter(Channel channel) {
    this.channel = channel;
    credits = new Credits(channel);
  }

  /** Announces a search for tests, which may run the classes' own code. */
  public void discovering(List<Root> roots) {
    printed.set(0);
    searched = roots.size() == 1 ? names(roots) : Collections.singletonList(Credits.ALL);
    channel.send("discovering", "roots", names(roots));
  }

  /** Announces that nothing is left to run under these classes. */
  void completed(List<Root> roots) {
    credits.giveToRoots(searched);
    channel.send("completed", "roots", names(roots));
  }

  /** Announces a node and all below it. The parent, if there is one, is already known. */
  public synchronized void plan(Node parent, Node node) {
    if (running.isEmpty()) {
      credits.giveToRoots(searched);
    }
    List<Object> rows = new ArrayList<>();
    number(parent, node, rows);
    channel.send("planned", "nodes", rows);
  }

  public void discardRecording() {
    Probe.drain();
  }

  public void started(Node node) {
    printed.set(0);
    threads.put(node.number, Thread.currentThread());
    // What led up to a test, such as making its instance, may serve the whole class.
    List<Node> around = new ArrayList<>(running.values());
    around.add(Node.group(node.root, node.className));
    credits.give(around);
    running.put(node.number, node);
    channel.send("started", "node", node.number, "recording", Probe.drain());
  }

  public void skipped(Node node) {
    end(node, true, Collections.emptyList());
  }

  /** The node passed if there are no failures. */
  public void finished(Node node, List<Throwable> failures) {
    end(node, false, failures);
  }

  public void failed(Node node, Throwable failure) {
    end(node, false, Collections.singletonList(failure));
  }

  /** Reports a class whose tests cannot even be listed. */
  public void failedToList(Root root, Throwable failure) {
    Node node = root.admit(root.name, "");
    if (node != null) {
      plan(null, node);
      failed(node, failure);
    }
  }

  private void end(Node node, boolean skipped, List<Throwable> failures) {
    for (Throwable failure : failures) {
      if (failure instanceof OutOfMemoryError) {
        outOfMemory();
      }
    }
    running.put(node.number, node);
    credits.give(running.values());
    running.remove(node.number);
    sendValues();
    // Describing an exception runs its own code, which is no part of the test.
    Map<String, Object> recording = Probe.drain();
    List<Object> thrown = new ArrayList<>();
    for (Throwable failure : failures) {
      thrown.add(Snapshots.thrown(failure));
    }
    threads.remove(node.number);
    printed.set(0);
    channel.send(
        "finished",
        "node",
        node.number,
        "skipped",
        skipped,
        "thrown",
        thrown,
        "recording",
        recording);
  }

  private void number(Node parent, Node node, List<Object> rows) {
    node.number = nodes++;
    Integer above = parent == null ? null : parent.number;
    rows.add(
        Arrays.asList(node.number, above, node.root.name, node.className, node.method, node.key));
    for (Node child : node.children) {
      number(node, child, rows);
    }
  }

  private static List<String> names(List<Root> roots) {
    List<String> names = new ArrayList<>();
    for (Root root : roots) {
      names.add(root.name);
    }
    return names;
  }

  /** Answers, from another thread, the question where an overdue test is. */
  boolean answerInspection(Message message) {
    if (!message.has("inspect")) {
      return false;
    }
    Thread thread = threads.getOrDefault((int) message.number("inspect"), mainThread);
    channel.send("stack", "frames", Snapshots.frames(thread.getStackTrace()));
    sendLastRecording();
    return true;
  }

  /** Discards and counts what tests print, and saves the recording of a test that exits. */
  void watchForFaults(long outputLimit) {
    System.setOut(new PrintStream(new Sink(outputLimit)));
    System.setErr(new PrintStream(new Sink(outputLimit)));
    Runtime.getRuntime().addShutdownHook(new Thread(this::sendLastRecording));
  }

  private void sendValues() {
    byte[] values = Values.drain();
    if (values != null) {
      channel.sendBase64("values", values);
    }
  }

  private void sendLastRecording() {
    sendValues();
    channel.send("last_recording", "recording", Probe.drain());
  }

  /** Does not return. */
  void outOfMemory() {
    reserve = null;
    channel.send(OUT_OF_MEMORY);
    Runtime.getRuntime().halt(1);
  }

  /** Reports an error that escaped the frameworks. Does not return. */
  void crashed(Throwable error) {
    try {
      StringWriter words = new StringWriter();
      error.printStackTrace(new PrintWriter(words));
      channel.send("crashed", "words", words.toString());
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private final class Sink extends OutputStream {
    private final long limit;

    Sink(long limit) {
      this.limit = limit;
    }

    @Override
    public void write(int oneByte) {
      count(1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      count(length);
    }

    private void count(int bytes) {
      if (printed.addAndGet(bytes) > limit) {
        channel.send("flooded");
        Runtime.getRuntime().halt(1);
      }
    }
  }
}
