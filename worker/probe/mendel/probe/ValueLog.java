package mendel.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The records of all threads. The tags are those of {@code crates/review/src/stream}. */
final class ValueLog {
  static final int CALL = 0;
  static final int OUTCOME = 1;
  private static final int EDGE = 2;
  private static final int TALLY = 3;
  private static final int THREADS = 4;

  /** Past this many bytes in one test only changed methods are sampled, and past twice it none. */
  private static final int LIMIT = 4 << 20;

  final Layouts layouts;
  final Sampler[] samplers;

  /** By method: whether its probes are off for the rest of the test. */
  final boolean[] resting;

  /** Whether any are, so that the call stacks have gaps. */
  boolean hasGaps;

  /** Orders entries and exits. Threads may race for it, which only blurs that order. */
  int clock;

  private final List<Sampler> called = new ArrayList<>();
  private final Set<Long> edges = ConcurrentHashMap.newKeySet();
  private final long[] recentEdges = new long[1 << 14];
  private final ThreadLocal<CallStack> stacks;
  private final CallStack mainStack;
  private final Thread mainThread = Thread.currentThread();
  private Bytes records = new Bytes();
  private CallStack lastToCall;
  private boolean hasThreads;

  ValueLog(List<String> classes, List<Long> methods) {
    layouts = new Layouts(classes);
    mainStack = new CallStack(this, null);
    samplers = new Sampler[methods.size() / Sampler.NUMBERS];
    resting = new boolean[samplers.length];
    for (int i = 0; i < samplers.length; i++) {
      samplers[i] = new Sampler(i, methods.subList(i * Sampler.NUMBERS, methods.size()));
    }
    stacks =
        new InheritableThreadLocal<CallStack>() {
          @Override
          protected CallStack initialValue() {
            return new CallStack(ValueLog.this, null);
          }

          @Override
          protected CallStack childValue(CallStack parent) {
            return new CallStack(ValueLog.this, parent);
          }
        };
    stacks.set(mainStack);
  }

  CallStack stack() {
    return Thread.currentThread() == mainThread ? mainStack : stacks.get();
  }

  boolean hasRoomFor(Sampler sampler) {
    return records.size() < (sampler.isChanged ? 2 * LIMIT : LIMIT);
  }

  synchronized void noteFirstCall(Sampler sampler, CallStack stack) {
    if (sampler.calls++ == 0) {
      called.add(sampler);
    }
    noteThread(stack);
  }

  synchronized void add(Bytes record, CallStack stack) {
    records.begin();
    records.append(record, 0, record.end());
    records.commit();
    noteThread(stack);
  }

  private void noteThread(CallStack stack) {
    hasThreads |= lastToCall != null && lastToCall != stack;
    lastToCall = stack;
  }

  /** {@code previous} is what the caller called last, or -1. */
  void noteEdge(int caller, int previous, int callee) {
    long edge = (caller + 1L) << 42 | (previous + 1L) << 21 | callee;
    int slot = (int) (edge * 0x9E3779B97F4A7C15L >>> 50);
    if (recentEdges[slot] != edge) {
      recentEdges[slot] = edge;
      if (edges.add(edge)) {
        write(EDGE, caller, previous, callee);
      }
    }
  }

  private synchronized void write(long... numbers) {
    records.begin();
    for (long number : numbers) {
      records.number(number);
    }
    records.commit();
  }

  synchronized byte[] drain() {
    for (Sampler sampler : called) {
      write(TALLY, sampler.method, sampler.calls, sampler.nullArguments, sampler.laterOutcomes);
      sampler.reset();
      resting[sampler.method] = false;
    }
    if (hasThreads) {
      write(THREADS);
    }
    called.clear();
    hasThreads = false;
    hasGaps = false;
    lastToCall = null;
    Bytes finished = records;
    records = new Bytes();
    return finished.size() == 0 ? null : finished.base64Bytes();
  }
}
