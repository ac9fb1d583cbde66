import java.io.File;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

public class ValueScenarios {
  interface Named {
    String getName();
  }

  static class Bean implements Named {
    final int count = 2;
    private final String label = "l";
    private boolean lenient;

    @Override
    public String getName() {
      return String.valueOf("n"); // watch bean
    }

    public String label() {
      return label;
    }

    boolean isEmpty() {
      return lenient;
    }

    public Bean lenient() {
      lenient = true;
      return this;
    }

    public Bean getSelf() {
      return this;
    }

    public int getBroken() {
      throw new IllegalStateException();
    }

    public Iterator<String> getIterator() {
      return null;
    }

    public boolean hasNext() {
      return true;
    }

    private int getHidden() {
      return 0;
    }

    @Override
    public String toString() {
      return "bean";
    }
  }

  private static class Endless {
    public Endless getLeft() {
      return new Endless();
    }

    public Endless getRight() {
      return new Endless();
    }
  }

  static void see(Object value) {}

  static void seeAll(Object... values) {}

  static void bean() {
    Object bean = new Bean();
    see(bean); // watch bean
  }

  static void data() {
    Object[] values = {
      new int[] {1},
      Collections.singleton("s"),
      Collections.singletonMap(DayOfWeek.MONDAY, Optional.of(1L)),
      Optional.empty(),
      String[].class,
      new BigDecimal("1.50"),
      new File("f"),
      new AbstractMap.SimpleEntry<>("k", 'v')
    };
    seeAll(values); // watch data
  }

  static void untouched() throws Exception {
    AtomicInteger counter = new AtomicInteger();
    ByteBuffer buffer = ByteBuffer.allocate(64);
    Iterator<Integer> iterator = Arrays.asList(7).iterator();
    StringReader reader = new StringReader("r");
    seeAll(counter, buffer, iterator, reader); // watch untouched
    Object[] after = {counter.get(), buffer.position(), iterator.next(), (char) reader.read()};
    seeAll(after); // watch untouched
  }

  static void bounds() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    Object huge = Collections.nCopies(Integer.MAX_VALUE, 0);
    Object text = new String(new char[2_000_000]);
    Object endless = new Endless();
    Object failing =
        new AbstractList<Object>() {
          @Override
          public Object get(int index) {
            throw new UnsupportedOperationException();
          }

          @Override
          public int size() {
            return 1;
          }
        };
    see(cycle); // watch bounds
    see(huge); // watch bounds
    see(text); // watch bounds
    see(endless); // watch bounds
    see(failing); // watch bounds
  }
}
