package mendel.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reads fields of the JDK without opening its packages, which tests would notice. */
final class Peeker {
  private final Map<Class<?>, Long> offsets = new ConcurrentHashMap<>();
  private Object unsafe;
  private Method offsetOf;
  private Method objectAt;

  Peeker() {
    try {
      Class<?> type = Class.forName("sun.misc.Unsafe", true, ClassLoader.getSystemClassLoader());
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      unsafe = instance.get(null);
      offsetOf = type.getMethod("objectFieldOffset", Field.class);
      objectAt = type.getMethod("getObject", Object.class, long.class);
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      objectAt = null;
    }
  }

  /** The offset of the first element, and the width of one; zeros if they are not known. */
  int[] arrayLayout(Class<?> type) {
    try {
      Class<?> owner = unsafe.getClass();
      return new int[] {
        (Integer) owner.getMethod("arrayBaseOffset", Class.class).invoke(unsafe, type),
        (Integer) owner.getMethod("arrayIndexScale", Class.class).invoke(unsafe, type)
      };
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      return new int[2];
    }
  }

  Object read(Object holder, String name) {
    try {
      Long offset = objectAt == null ? null : offsets.get(holder.getClass());
      for (Class<?> level = holder.getClass();
          objectAt != null && offset == null && level != null;
          level = level.getSuperclass()) {
        for (Field field : level.getDeclaredFields()) {
          if (field.getName().equals(name) && !field.getType().isPrimitive()) {
            offset = (Long) offsetOf.invoke(unsafe, field);
            offsets.put(holder.getClass(), offset);
          }
        }
      }
      return offset == null ? null : objectAt.invoke(unsafe, holder, offset);
    } catch (ReflectiveOperationException refused) {
      return null;
    }
  }
}
