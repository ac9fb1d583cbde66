package mendel.probe;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers the objects of one part of a trace, and describes what cannot change about each. Only
 * final methods and classes of the JDK are called, so none of the program's code runs.
 */
final class Descriptions {
  private static final int PLAIN = 0;
  private static final int CLASS = 1;
  private static final int STRING = 2;
  private static final int ARRAY = 3;
  private static final int INT = 4;
  private static final int LONG = 5;
  private static final int FLOAT = 6;
  private static final int DOUBLE = 7;
  private static final int ENUM = 8;
  private static final int DECIMAL = 9;
  private static final int FIELD = 10;

  private static final int LONGEST_STRING = 1 << 18;
  private static final int MOST_DECIMAL_BITS = 1 << 12;

  /** Guarded by the trace's lock. */
  private static final Identities IDENTITIES = new Identities();

  private static final AtomicLong SERIALS = new AtomicLong();

  final Bytes bytes = new Bytes();
  private final long serial = SERIALS.incrementAndGet();
  private int count;

  /** Counts from 1; 0 is null. */
  int numberOf(Object object) {
    if (object == null) {
      return 0;
    }
    Identities.Identity identity = IDENTITIES.of(object);
    if (identity.describedIn != serial) {
      if (object instanceof Class) {
        describeClass(identity.id, (Class<?>) object);
      } else {
        describe(identity.id, object);
      }
      bytes.commit();
      identity.number = ++count;
      identity.describedIn = serial;
    }
    return identity.number;
  }

  /** Whatever a description names is described before it begins. */
  private void describeClass(long id, Class<?> type) {
    int superclass = numberOf(type.getSuperclass());
    Class<?>[] interfaces = type.getInterfaces();
    for (Class<?> each : interfaces) {
      numberOf(each);
    }
    begin(CLASS, id, superclass);
    bytes.text(type.getName());
    bytes.number(interfaces.length);
    for (Class<?> each : interfaces) {
      bytes.number(numberOf(each));
    }
  }

  private void describe(long id, Object object) {
    int type = numberOf(object.getClass());
    if (object instanceof String && ((String) object).length() <= LONGEST_STRING) {
      begin(STRING, id, type).text((String) object);
    } else if (object.getClass().isArray()) {
      begin(ARRAY, id, type).number(Array.getLength(object));
    } else if (object instanceof Integer || object instanceof Short || object instanceof Byte) {
      begin(INT, id, type).number(((Number) object).intValue());
    } else if (object instanceof Character) {
      begin(INT, id, type).number((Character) object);
    } else if (object instanceof Boolean) {
      begin(INT, id, type).number((Boolean) object ? 1 : 0);
    } else if (object instanceof Long) {
      begin(LONG, id, type).number((Long) object);
    } else if (object instanceof Float) {
      begin(FLOAT, id, type).number(Float.floatToRawIntBits((Float) object));
    } else if (object instanceof Double) {
      begin(DOUBLE, id, type).number(Double.doubleToRawLongBits((Double) object));
    } else if (object instanceof Enum && ((Enum<?>) object).name() != null) {
      begin(ENUM, id, type).number(((Enum<?>) object).ordinal());
      bytes.text(((Enum<?>) object).name());
    } else if (isSmallDecimal(object)) {
      begin(DECIMAL, id, type).number(((BigDecimal) object).scale());
      bytes.text(((BigDecimal) object).unscaledValue().toString());
    } else if (object instanceof Field) {
      int owner = numberOf(((Field) object).getDeclaringClass());
      begin(FIELD, id, type).number(owner);
      bytes.text(((Field) object).getName());
    } else {
      begin(PLAIN, id, type);
    }
  }

  private static boolean isSmallDecimal(Object object) {
    return object.getClass() == BigDecimal.class
        && ((BigDecimal) object).unscaledValue().getClass() == BigInteger.class
        && ((BigDecimal) object).unscaledValue().bitLength() <= MOST_DECIMAL_BITS;
  }

  private Bytes begin(int kind, long id, int type) {
    bytes.begin();
    bytes.tagged(kind, id);
    bytes.number(type);
    return bytes;
  }
}
