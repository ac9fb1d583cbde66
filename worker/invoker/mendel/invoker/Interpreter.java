package mendel.invoker;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mendel.probe.Coverage;
import mendel.probe.Distances;
import mendel.probe.Guard;

/** Evaluates encoded expressions. The tags are those of {@code crates/generate/src/lab/wire.rs}. */
final class Interpreter {
  /** What each statement of the current sequence gave. */
  final Object[] results = new Object[256];

  private final Members members;
  private final ByteBuffer in;

  /** How many calls enclose the one that is running. */
  int depth;

  Interpreter(Members members, ByteBuffer in) {
    this.members = members;
    this.in = in;
  }

  Object evaluate() throws ReflectiveOperationException {
    switch (in.get()) {
      case 0:
        return null;
      case 1:
        return in.get() != 0;
      case 2:
        return in.getChar();
      case 3:
        return in.get();
      case 4:
        return in.getShort();
      case 5:
        return in.getInt();
      case 6:
        return in.getLong();
      case 7:
        return in.getFloat();
      case 8:
        return in.getDouble();
      case 9:
        return text();
      case 10:
        return members.type(in.getChar());
      case 11:
        return results[in.get() & 0xFF];
      case 12:
        return array();
      case 13:
        return call(in.getChar());
      case 14:
        return lambda(members.type(in.getChar()), in.get(), evaluate());
      default:
        return caught();
    }
  }

  /** Interned, like the literal that the written test will have. */
  private String text() {
    char[] units = new char[in.getChar()];
    for (int i = 0; i < units.length; i++) {
      units[i] = in.getChar();
    }
    return new String(units).intern();
  }

  /** The statement's own call may refuse its input. What a crash leaves behind is an accident. */
  private Object caught() throws ReflectiveOperationException {
    try {
      evaluate();
    } catch (InvocationTargetException failure) {
      Throwable thrown = failure.getCause();
      if (depth > 0 || !Batch.isOnPurpose(thrown) || !(thrown instanceof Exception)) {
        throw new IllegalArgumentException("no refusal", thrown);
      }
    }
    return null;
  }

  private Object array() throws ReflectiveOperationException {
    Object array = members.array(in.getChar(), in.getChar());
    depth++;
    for (int i = 0; i < Array.getLength(array); i++) {
      Array.set(array, i, evaluate());
    }
    depth--;
    return array;
  }

  private Object call(int number) throws ReflectiveOperationException {
    AccessibleObject member = members.member(number);
    depth++;
    Object receiver = in.get() != 0 ? evaluate() : null;
    Object[] arguments = new Object[in.get() & 0xFF];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = evaluate();
    }
    for (int i = 0; i < members.assumptions.length; i += 2) {
      if (members.assumptions[i] == number) {
        assume((Method) members.member(members.assumptions[i + 1]), receiver, arguments);
      }
    }
    depth--;
    if (member instanceof Method) {
      return ((Method) member).invoke(receiver, arguments);
    } else if (member instanceof Constructor) {
      return ((Constructor<?>) member).newInstance(arguments);
    } else if (arguments.length == 0) {
      return ((Field) member).get(receiver);
    }
    ((Field) member).set(receiver, arguments[0]);
    return null;
  }

  /** The written test will not ask, so what the assumption itself reaches does not count. */
  private static void assume(Method assumption, Object receiver, Object[] arguments)
      throws ReflectiveOperationException {
    List<Object> operands = new ArrayList<>(Arrays.asList(arguments));
    if (assumption.getParameterCount() > arguments.length) {
      operands.add(0, receiver);
    }
    Distances distances = Coverage.distances;
    Coverage.distances = null;
    try {
      if (!(Boolean) assumption.invoke(null, operands.toArray())) {
        throw new IllegalArgumentException("against an assumption");
      }
    } finally {
      Coverage.distances = distances;
    }
  }

  /** It returns its argument at this position or, if that is negative, the value. */
  private Object lambda(Class<?> type, int argument, Object value) {
    return Proxy.newProxyInstance(
        members.loader,
        new Class<?>[] {type},
        (self, method, arguments) -> {
          Guard.step();
          if (method.getName().equals("equals")) {
            return self == arguments[0];
          } else if (!Modifier.isAbstract(method.getModifiers())) {
            throw new UnlikeLambda();
          }
          return argument < 0 ? value : arguments[argument];
        });
  }

  /** A proxy cannot do what a real lambda would have done. */
  static final class UnlikeLambda extends Error {
    private static final long serialVersionUID = 1;
  }
}
