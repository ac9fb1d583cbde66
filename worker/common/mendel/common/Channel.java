package mendel.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The worker's connection to Mendel: lines of JSON on a loopback socket. Its end ends the JVM. */
public final class Channel {
  private final BlockingQueue<Message> requests = new LinkedBlockingQueue<>();
  private final BufferedReader in;
  private final OutputStream out;

  /** Connects to the port named on standard input, and presents the token that follows it. */
  public Channel() throws IOException {
    String[] invitation =
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine().split(" ");
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    Socket socket = new Socket(Proxy.NO_PROXY);
    socket.setTcpNoDelay(true);
    socket.connect(new InetSocketAddress(loopback, Integer.parseInt(invitation[0])));
    in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8), 1 << 16);
    out = socket.getOutputStream();
    out.write(invitation[1].getBytes(UTF_8));
  }

  /**
   * Starts reading. A message that {@code answersAtOnce} accepts is not queued for {@link #next},
   * so it gets an answer while a request is still being served.
   */
  public void listen(Predicate<Message> answersAtOnce) {
    // Outside the main group, the thread is not seen by tests that count or interrupt threads.
    ThreadGroup system = Thread.currentThread().getThreadGroup().getParent();
    Thread reader = new Thread(system, () -> read(answersAtOnce), "mendel-channel");
    reader.setDaemon(true);
    reader.start();
  }

  /** Waits for the next request. */
  public Message next() {
    while (true) {
      try {
        return requests.take();
      } catch (InterruptedException leftByATest) {
        continue;
      }
    }
  }

  /** Sends an event whose fields are given as names and values in turn. */
  public void send(String event, Object... fields) {
    send(encode(event, fields));
  }

  /** Sends what {@link #encode} made, without needing any more memory. */
  public synchronized void send(byte[] line) {
    try {
      out.write(line);
    } catch (IOException mendelIsGone) {
      halt();
    }
  }

  /** Sends an event whose content is one text in Base64, which needs no escapes. */
  public synchronized void sendBase64(String event, byte[] text) {
    send(("{\"" + event + "\":\"").getBytes(UTF_8));
    send(text);
    send("\"}\n".getBytes(UTF_8));
  }

  public static byte[] encode(String event, Object... fields) {
    return JsonWriter.line(Message.of(event, Message.of(fields))).getBytes(UTF_8);
  }

  private void read(Predicate<Message> answersAtOnce) {
    try {
      for (String line; (line = in.readLine()) != null; ) {
        Message message = (Message) new JsonReader(line).value();
        if (!answersAtOnce.test(message)) {
          requests.add(message);
        }
      }
    } catch (IOException mendelIsGone) {
      return;
    } finally {
      halt();
    }
  }

  /** Ends this JVM and, from Java 9, the processes that it started. */
  private static void halt() {
    try {
      Class<?> handle = Class.forName("java.lang.ProcessHandle");
      Object self = handle.getMethod("current").invoke(null);
      for (Object child : ((Stream<?>) handle.getMethod("descendants").invoke(self)).toArray()) {
        handle.getMethod("destroyForcibly").invoke(child);
      }
    } catch (ReflectiveOperationException onJava8) {
      return;
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
