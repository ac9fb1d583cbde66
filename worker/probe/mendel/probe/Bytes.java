package mendel.probe;

import java.util.Arrays;
import java.util.Base64;

/** A buffer of records. One counts only once committed, so a stack overflow cannot tear it. */
final class Bytes {
  private static final int LONG_FORM = 15;

  private byte[] bytes = new byte[256];
  private int committed;
  private int end;

  void begin() {
    end = committed;
  }

  void commit() {
    committed = end;
  }

  int size() {
    return committed;
  }

  /** The length with what is not committed yet. */
  int end() {
    return end;
  }

  void cutAt(int position) {
    end = position;
  }

  void append(Bytes other, int from, int to) {
    if (end + to - from > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (end + to - from));
    }
    System.arraycopy(other.bytes, from, bytes, end, to - from);
    end += to - from;
  }

  /** Whether the bytes from {@code start} on are those of a range of {@code other}. */
  boolean endsLike(int start, Bytes other, int from, int to) {
    int same = 0;
    if (end - start == to - from) {
      while (start + same < end && bytes[start + same] == other.bytes[from + same]) {
        same++;
      }
    }
    return end - start == to - from && start + same == end;
  }

  /** The tag takes the low half of a byte, and a small number the high half. */
  void tagged(int tag, long number) {
    if (number >= 0 && number < LONG_FORM) {
      put(tag | (int) number << 4);
    } else {
      put(tag | LONG_FORM << 4);
      number(number);
    }
  }

  /** Seven bits a byte, lowest first, with the sign as the lowest bit of all. */
  void number(long number) {
    long rest = number << 1 ^ number >> 63;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      put((int) rest | 0x80);
    }
    put((int) rest);
  }

  /** A unit is written as its distance from the middle of ASCII, which then takes one byte. */
  void text(String text) {
    number(text.length());
    for (int i = 0; i < text.length(); i++) {
      number(text.charAt(i) - 64);
    }
  }

  private void put(int value) {
    if (end == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * end);
    }
    bytes[end++] = (byte) value;
  }

  byte[] base64Bytes() {
    return Base64.getEncoder().encode(Arrays.copyOf(bytes, committed));
  }

  String base64() {
    return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, committed));
  }
}
