package mendel.compiler;

import java.io.IOException;
import mendel.common.Channel;
import mendel.common.Message;

/** The compiler worker: keeps javac warm and serves one compilation after another. */
public final class CompilerMain {
  /** javac recurses once for each operand of a long concatenation or chain of calls. */
  private static final long STACK_BYTES = 256L << 20;

  private CompilerMain() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Channel channel = new Channel();
    channel.listen(message -> false);
    Thread server = new Thread(null, () -> serve(channel), "mendel-compiler", STACK_BYTES);
    server.start();
    server.join();
    // Only an error gets here, and an annotation processor's threads must not outlive it.
    Runtime.getRuntime().halt(1);
  }

  private static void serve(Channel channel) {
    FileManagers fileManagers = new FileManagers();
    channel.send("ready");
    while (true) {
      Message request = channel.next();
      if (request.texts("copied_classes").isEmpty()) {
        new Compilation(request, fileManagers).answer(channel);
      } else {
        ClassCopies.answer(request, channel);
      }
    }
  }
}
