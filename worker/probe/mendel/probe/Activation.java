package mendel.probe;

import java.lang.reflect.Field;
import java.util.Arrays;

/**
 * One running call. If it is sampled, its slots are written at the entry (the receiver, the
 * arguments, the static fields that it uses, the receiver's fields), and at the exit those that
 * have changed.
 */
final class Activation {
  final CallStack stack;
  Sampler sampler;
  Object receiver;
  int lastCallee;
  boolean isDelegating;

  private int caller;
  private boolean isUnderChange;
  private boolean isSampled;
  private int began;
  private int arguments;
  private int slots;
  private Bytes entry;
  private int[] slotEnds;

  /** The arguments by slot, where they are objects. */
  private Object[] objects;

  Activation(CallStack stack) {
    this.stack = stack;
  }

  boolean leadsThroughChange() {
    return isUnderChange || sampler.isChanged;
  }

  void begin(Sampler sampler, int caller, boolean isUnderChange, Object receiver) {
    this.sampler = sampler;
    this.caller = caller;
    this.isUnderChange = isUnderChange;
    this.receiver = receiver;
    lastCallee = -1;
    isDelegating = false;
    arguments = 0;
    isSampled = sampler.wantsCall() && stack.log.hasRoomFor(sampler);
    if (isSampled) {
      if (entry == null) {
        entry = new Bytes();
        slotEnds = new int[16];
        objects = new Object[16];
      }
      entry.begin();
      slots = 0;
      began = stack.log.clock++;
      addSlot(ValueWriter.OBJECT, 0, null);
    }
  }

  void argument(Object value) {
    if (value == null && arguments < Long.SIZE) {
      sampler.nullArguments |= 1L << arguments;
    }
    arguments++;
    if (isSampled) {
      addSlot(ValueWriter.OBJECT, 0, value);
    }
  }

  void argument(int tag, long value) {
    arguments++;
    if (isSampled) {
      addSlot(tag, value, null);
    }
  }

  void readFields() {
    for (int i = isSampled ? fieldCount() : 0; i > 0 && isSampled; i--) {
      addSlot(ValueWriter.OBJECT, 0, null);
    }
  }

  private int fieldCount() {
    return staticCount() + (receiver == null ? 0 : stack.log.layouts.fieldCount(sampler.owner));
  }

  private int staticCount() {
    return sampler.statics == 0 ? 0 : stack.log.layouts.fieldCount(sampler.statics);
  }

  private void addSlot(int tag, long number, Object argument) {
    isSampled = false;
    stack.isBusy = true;
    try {
      if (slots == slotEnds.length) {
        objects = Arrays.copyOf(objects, 2 * slots);
        slotEnds = Arrays.copyOf(slotEnds, 2 * slots);
      }
      objects[slots] = argument;
      if (tag == ValueWriter.OBJECT) {
        writeSlot(entry, slots);
      } else {
        stack.writer.slot(entry, sampler.detail, receiver, tag, number, null);
      }
      slotEnds[slots++] = entry.end();
      isSampled = true;
    } catch (RuntimeException | VirtualMachineError unreadable) {
      return;
    } finally {
      stack.isBusy = false;
    }
  }

  private void writeSlot(Bytes out, int slot) {
    ValueWriter writer = stack.writer;
    int field = slot - arguments - 1;
    if (slot == 0) {
      writer.receiver(out, sampler.detail, receiver, sampler.owner);
    } else if (slot <= arguments) {
      writer.slot(out, sampler.detail, receiver, ValueWriter.OBJECT, 0, objects[slot]);
    } else if (field < staticCount()) {
      Field[] statics = stack.log.layouts.staticFields(sampler.statics);
      writer.field(out, sampler.detail, receiver, statics[field]);
    } else {
      writer.field(out, sampler.detail, receiver, sampler.owner, field - staticCount());
    }
  }

  /** {@code exit} is the number of the return instruction, or -1 for an exception. */
  void leave(int exit, int tag, long number, Object object) {
    stack.pop();
    try {
      if (isSampled
          || (sampler.limit > 0
              && sampler.isNews(exit, object == null ? number : ValueWriter.glance(object)))) {
        stack.isBusy = true;
        record(exit, tag, number, object);
      }
    } catch (RuntimeException | VirtualMachineError unreadable) {
      return;
    } finally {
      stack.isBusy = false;
      // What is kept here would never be collected, which a test may wait for.
      receiver = null;
      for (; slots > 0; slots--) {
        objects[slots - 1] = null;
      }
    }
  }

  private void record(int exit, int tag, long number, Object object) {
    Bytes out = stack.writer.record();
    out.number(isSampled ? ValueLog.CALL : ValueLog.OUTCOME);
    out.number(sampler.method);
    out.number(exit);
    stack.writer.slot(out, sampler.detail, receiver, tag, number, object);
    if (isSampled) {
      out.number(caller);
      out.number(isUnderChange ? 1 : 0);
      out.number(began);
      out.number(stack.log.clock++);
      boolean areEqual = sampler.isEquals && number != 0 && objects[1] != receiver;
      out.number(areEqual && objects[1] != null ? stack.compareHashes(receiver, objects[1]) : 0);
      out.number(slots);
      out.append(entry, 0, entry.end());
      writeChanges(out);
    }
    stack.log.add(out, stack);
  }

  private void writeChanges(Bytes out) {
    for (int slot = 0, all = 1 + arguments + fieldCount(); slot < all; slot++) {
      if (slot > 0 && slot <= arguments && !ValueWriter.canChange(objects[slot])) {
        continue;
      }
      int before = out.end();
      out.number(slot);
      int start = out.end();
      writeSlot(out, slot);
      int from = slot == 0 || slot >= slots ? 0 : slotEnds[slot - 1];
      if (slot < slots && out.endsLike(start, entry, from, slotEnds[slot])) {
        out.cutAt(before);
      }
    }
    out.number(-1);
  }
}
