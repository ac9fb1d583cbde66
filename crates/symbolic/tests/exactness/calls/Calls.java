import static java.util.Arrays.asList;
import static mendel.probe.Literals.of;

import java.io.*;
import java.lang.reflect.Array;
import java.math.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;
import org.junit.Test;

/** The frame into which the lines of the other files are put. */
public class Calls {
  // CASES

  /** A key or element with methods of its own, which library code calls back. */
  static final class Point {
    final int x;

    Point(int x) {
      this.x = x;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Point && ((Point) other).x == x;
    }

    @Override
    public int hashCode() {
      return x & 1;
    }

    @Override
    public String toString() {
      return "<" + x + ">";
    }
  }

  static final class Untraced {
    // VALUES

    static void sink(Object result) {}

    static void scribble(StringBuilder... builders) {
      builders[0].reverse();
    }

    static void scribble(Iterator<?> items) {
      items.next();
      items.remove();
    }
  }
}
