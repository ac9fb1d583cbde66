package mendel.invoker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import mendel.common.Channel;
import mendel.common.Message;
import mendel.probe.Chance;
import mendel.probe.Clocks;
import mendel.probe.Coverage;
import mendel.probe.Faults;
import mendel.probe.Grants;
import mendel.probe.Guard;
import mendel.probe.Probe;
import mendel.probe.Snapshots;

/** Runs the sequences of one request, and writes down what became of each. */
final class Batch {
  private static final byte RETURNED = 0;
  private static final byte THREW_ON_PURPOSE = 1;
  private static final byte THREW = 2;
  private static final byte REFUSED = 3;
  private static final byte EXHAUSTED = 4;
  private static final byte INVALID = 5;
  private static final byte STALLED = 6;
  private static final int ROOM = 1 << 16;

  /** Some weeks, with another weekday, hour, minute and second each time. */
  private static final long LEAP_MILLIS = 3_215_227_333L;

  private static final long STEP_MILLIS = 1_103;

  private final ByteBuffer in;
  private final Interpreter interpreter;
  private final float[] bars;
  private final long fuel;
  private final boolean isElsewhere;
  private final boolean digests;
  private final boolean describes;
  private final boolean traces;
  private final List<Object> details = new ArrayList<>();
  private final int[] hashes = new int[256];
  private ByteBuffer out = ByteBuffer.allocate(ROOM);
  private volatile int written;
  private Throwable thrown;

  Batch(Message request, Members members) {
    in = ByteBuffer.wrap(Base64.getDecoder().decode(request.text("sequences")));
    interpreter = new Interpreter(members, in);
    bars = new float[members.goals];
    for (int goal = 0; goal < bars.length; goal++) {
      bars[goal] = in.getFloat();
    }
    fuel = request.number("fuel");
    isElsewhere = members.isElsewhere;
    digests = request.flag("digests");
    describes = request.flag("describes");
    traces = request.flag("traces");
  }

  void run(Watchdog watchdog) {
    while (in.hasRemaining()) {
      int room = ROOM + Coverage.distances.room();
      if (out.remaining() < room) {
        out = ByteBuffer.allocate(2 * (out.capacity() + room)).put(out.array(), 0, written);
      }
      watchdog.watch(this);
      runSequence(watchdog);
      written = out.position();
    }
    watchdog.finish(this);
  }

  /** By how much a high loop bound stretches the time that a sequence may take. */
  long slowness() {
    return Math.min(1 + fuel / 700_000, 20);
  }

  /** The answer for the sequences that have ended. */
  byte[] answer() {
    String results = Base64.getEncoder().encodeToString(Arrays.copyOf(out.array(), written));
    return Channel.encode("ran", "results", results, "details", new ArrayList<>(details));
  }

  private void runSequence(Watchdog watchdog) {
    int end = in.getInt() + in.position();
    Faults.active = in.getInt();
    Faults.FELT.clear();
    boolean countsTies = in.get() != 0;
    Guard.fuel = fuel;
    Guard.refused = null;
    Guard.isExhausted = false;
    Clocks.hurry(isElsewhere ? LEAP_MILLIS : 0, isElsewhere ? STEP_MILLIS : 0);
    if (traces) {
      Probe.trace(true);
    }
    List<Object> values = new ArrayList<>();
    int done = 0;
    int firstRandom = -1;
    byte ending = RETURNED;
    while (in.position() < end && (ending = runStatement(done)) == RETURNED) {
      hashes[done] = digests ? digest(interpreter.results[done], 0) : 0;
      if (describes) {
        values.add(Snapshots.shallow(interpreter.results[done]));
      }
      firstRandom = Chance.drain() && firstRandom < 0 ? done : firstRandom;
      done++;
    }
    ending = ending != REFUSED && watchdog.hasIntervened() ? STALLED : ending;
    firstRandom = Chance.drain() && firstRandom < 0 ? done : firstRandom;
    long spent = fuel - Guard.fuel;
    Guard.fuel = fuel;
    Arrays.fill(interpreter.results, 0, done, null);
    Grants.endSequence();
    in.position(end);
    out.put(ending).put((byte) done).putInt((int) spent).put((byte) firstRandom);
    out.put((byte) (Clocks.drain() ? 1 : 0));
    boolean threw = ending == THREW || ending == THREW_ON_PURPOSE;
    String name = threw ? thrown.getClass().getName() : ending == REFUSED ? Guard.refused : "";
    byte[] bytes = name.getBytes(UTF_8);
    out.putShort((short) bytes.length).put(bytes);
    Coverage.distances.drain(out, bars, countsTies);
    if (digests) {
      for (int i = 0; i < done; i++) {
        out.putInt(hashes[i]);
      }
      byte[] felt = Faults.FELT.toByteArray();
      out.putShort((short) felt.length).put(felt);
      out.putInt(ending == THREW_ON_PURPOSE ? digestOfMessage() : 0);
    }
    if (describes || traces) {
      Object failure = threw ? Snapshots.thrown(thrown) : null;
      Object recording = traces ? Probe.drain() : null;
      details.add(Message.of("values", values, "thrown", failure, "recording", recording));
    }
  }

  private byte runStatement(int position) {
    Coverage.distances.statement = (byte) position;
    interpreter.depth = 0;
    byte ending = RETURNED;
    try {
      interpreter.results[position] = interpreter.evaluate();
    } catch (InvocationTargetException failure) {
      thrown = failure.getCause();
      ending = isOnPurpose(thrown) ? THREW_ON_PURPOSE : THREW;
      if (thrown instanceof VirtualMachineError) {
        ending = thrown instanceof OutOfMemoryError ? STALLED : EXHAUSTED;
      } else if (interpreter.depth > 0
          || thrown instanceof LinkageError
          || thrown instanceof Interpreter.UnlikeLambda) {
        ending = INVALID;
      }
    } catch (Throwable unusable) {
      ending = INVALID;
    }
    Grants.endStatement();
    // The code may have caught what the guard threw.
    boolean wasInterrupted = Thread.interrupted();
    return Guard.refused != null
        ? REFUSED
        : Guard.isExhausted || wasInterrupted ? EXHAUSTED : ending;
  }

  private int digestOfMessage() {
    try {
      return digest(thrown.getMessage(), 0);
    } catch (Throwable unspoken) {
      return 0;
    }
  }

  static boolean isOnPurpose(Throwable thrown) {
    if (thrown == Guard.thrownOnPurpose || thrown.getClass() != NullPointerException.class) {
      return thrown == Guard.thrownOnPurpose;
    }
    StackTraceElement[] stack = thrown.getStackTrace();
    return stack.length > 1
        && stack[0].getClassName().equals("java.util.Objects")
        && !stack[1].getClassName().startsWith("java.");
  }

  /** Equal for values that no assertion of a generated test could tell apart. */
  private static int digest(Object value, int depth) {
    if (value == null) {
      return 0;
    } else if (value instanceof Enum) {
      return ((Enum<?>) value).name().hashCode();
    } else if (value instanceof Class) {
      return ((Class<?>) value).getName().hashCode();
    } else if (value.getClass().isArray() && depth < 3) {
      int hash = 2 + Array.getLength(value);
      for (int i = Math.min(Array.getLength(value), 64) - 1; i >= 0; i--) {
        hash = 31 * hash + digest(Array.get(value, i), depth + 1);
      }
      return hash;
    }
    boolean isPlain =
        value instanceof String
            || value instanceof Boolean
            || value instanceof Character
            || (value instanceof Number && value.getClass().getName().startsWith("java.lang."));
    return isPlain ? 31 * value.toString().hashCode() + 7 : 1;
  }
}
