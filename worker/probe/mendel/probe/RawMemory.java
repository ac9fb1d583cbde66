package mendel.probe;

import java.lang.reflect.Array;

/** Keeps {@code Unsafe} inside objects, since an invented offset would corrupt or crash the JVM. */
public final class RawMemory {
  /** Where an array's elements start, and how wide each is. */
  private static final ClassValue<int[]> LAYOUTS =
      new ClassValue<int[]>() {
        private final Peeker peeker = new Peeker();

        @Override
        protected int[] computeValue(Class<?> type) {
          return peeker.arrayLayout(type);
        }
      };

  private RawMemory() {}

  /** The offset of a field comes from the JVM, and is trusted. */
  public static void touches(Object base, long offset, long bytes, String call) {
    if (base != null && base.getClass().isArray()) {
      int[] layout = LAYOUTS.get(base.getClass());
      long end = layout[0] + (long) layout[1] * Array.getLength(base);
      if (offset < layout[0] || bytes < 0 || offset > end - bytes) {
        Guard.refuse(call);
      }
    } else if (base == null && !Guard.isInitialising(Thread.currentThread())) {
      Guard.refuse(call);
    }
  }
}
