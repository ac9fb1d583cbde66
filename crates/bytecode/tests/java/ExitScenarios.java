import java.util.Arrays;
import mendel.probe.Probe;
import org.opentest4j.MultipleFailuresError;

public class ExitScenarios {
  static class Part extends Exception {
    Part(boolean fails) {
      super(new StringBuilder(fails ? "yes" : "no").toString());
      if (fails) {
        throw new IllegalStateException("constructor");
      }
    }
  }

  static void fail(String message) {
    throw new IllegalArgumentException(message); // thrower
  }

  static void swallowed() {
    for (int i = 0; i < 6; i++) {
      try {
        fail("number " + i);
      } catch (IllegalArgumentException swallowed) {
        // It has left a method all the same.
      }
    }
    try {
      throw new IllegalStateException("never leaves");
    } catch (IllegalStateException caught) {
      new Part(true);
    }
  }

  static void overflow() {
    synchronized (ExitScenarios.class) {
      overflow();
    }
  }

  static void tangled() {
    Exception hostile =
        new Exception() {
          @Override
          public String getMessage() {
            throw new UnsupportedOperationException();
          }
        };
    Error wordy = new AssertionError(new String(new char[50_000]).replace('\0', 'x'));
    Error bundle = new MultipleFailuresError("both", Arrays.asList(hostile, wordy));
    RuntimeException outer = new RuntimeException("outer", bundle);
    hostile.initCause(outer);
    outer.addSuppressed(new Exception("suppressed"));
    throw outer;
  }

  static void stub() {
    throw Probe.stub(7);
  }

  static void lines() {
    int total = 0; // ran
    for (int i = 0; i < 100_000; i++) { // ran
      switch (i % 2) { // ran
        case 0:
          total++; // ran
          break; // ran
        case 5:
          total--;
      }
    }
  } // ran
}
