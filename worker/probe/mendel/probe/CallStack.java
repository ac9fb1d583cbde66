package mendel.probe;

import java.util.Arrays;

/** The probed methods that one thread is in. */
final class CallStack {
  private static final Error IMPURE = new Error("Mendel calls no method that has side effects");

  final ValueLog log;
  final ValueWriter writer;

  /** While set, whatever runs on this thread is the probes' doing and not the program's. */
  boolean isBusy;

  private boolean isHashing;
  private boolean metImpure;
  private Activation[] activations = new Activation[16];
  private int depth;

  /** The method that started this thread, or -1. */
  private final int starter;

  private final boolean isStartedByChange;

  CallStack(ValueLog log, CallStack parent) {
    this.log = log;
    writer = new ValueWriter(log.layouts);
    Activation top = parent == null ? null : parent.top();
    starter = top == null ? -1 : top.sampler.method;
    isStartedByChange = top != null && top.leadsThroughChange();
  }

  Activation enter(int method, Object receiver) {
    if (method >= log.samplers.length) {
      return null;
    }
    Sampler sampler = log.samplers[method];
    if (isBusy) {
      if (isHashing && !sampler.isPure) {
        metImpure = true;
        throw IMPURE;
      }
      return null;
    }
    Activation above = top();
    int caller = above == null ? starter : above.sampler.method;
    if (caller >= 0 && !log.hasGaps) {
      log.noteEdge(caller, above == null ? -1 : above.lastCallee, method);
    }
    if (above != null) {
      above.lastCallee = method;
    }
    if (sampler.calls == 0) {
      log.noteFirstCall(sampler, this);
    } else if (sampler.calls < Integer.MAX_VALUE) {
      sampler.calls++;
    }
    if (depth == activations.length) {
      activations = Arrays.copyOf(activations, 2 * depth);
    }
    if (activations[depth] == null) {
      activations[depth] = new Activation(this);
    }
    Activation activation = activations[depth];
    boolean isUnderChange = above == null ? isStartedByChange : above.leadsThroughChange();
    activation.begin(sampler, caller, isUnderChange, receiver);
    depth++;
    return activation;
  }

  /** The innermost activation of a method. Any inside it ended unseen, and are dropped. */
  Activation find(int method) {
    for (int i = isBusy ? -1 : depth - 1; i >= 0; i--) {
      if (activations[i].sampler.method == method) {
        depth = i + 1;
        return activations[i];
      }
    }
    return null;
  }

  /** A constructor that the exception from its {@code super(...)} is about to end. */
  Activation delegatingTop() {
    Activation top = top();
    return top != null && top.isDelegating ? top : null;
  }

  void pop() {
    Sampler sampler = activations[--depth].sampler;
    if (sampler.hasSeenEnough()) {
      for (int i = 0; i < depth; i++) {
        if (activations[i].sampler == sampler) {
          return;
        }
      }
      log.resting[sampler.method] = true;
      log.hasGaps = true;
    }
  }

  private Activation top() {
    return depth == 0 ? null : activations[depth - 1];
  }

  /** 1 if two objects hash alike, 2 if not, and 0 if that cannot be told by pure methods. */
  int compareHashes(Object left, Object right) {
    if (log.hasGaps
        || !log.layouts.of(left.getClass()).isWatched
        || !log.layouts.of(right.getClass()).isWatched) {
      return 0;
    }
    isHashing = true;
    metImpure = false;
    try {
      boolean agree = Muting.during(() -> left.hashCode() == right.hashCode());
      return metImpure ? 0 : agree ? 1 : 2;
    } catch (RuntimeException | Error unknown) {
      return 0;
    } finally {
      isHashing = false;
    }
  }
}
