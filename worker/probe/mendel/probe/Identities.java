package mendel.probe;

import java.lang.ref.WeakReference;

/** Gives each object an id for its life, without keeping it alive or running its code. */
final class Identities {
  private static final int SMALLEST = 1 << 12;

  static final class Identity extends WeakReference<Object> {
    final int hash;
    final long id;

    /** The serial number of the latest descriptions that hold the object, and its number there. */
    long describedIn;

    int number;

    Identity(Object object, int hash, long id) {
      super(object);
      this.hash = hash;
      this.id = id;
    }
  }

  private Identity[] slots = new Identity[SMALLEST];
  private int used;
  private long latestId;

  Identity of(Object object) {
    int hash = System.identityHashCode(object);
    int slot = hash & slots.length - 1;
    for (Identity found; (found = slots[slot]) != null; slot = slot + 1 & slots.length - 1) {
      if (found.hash == hash && found.get() == object) {
        return found;
      }
    }
    if (2 * used > slots.length) {
      rebuild();
      return of(object);
    }
    slots[slot] = new Identity(object, hash, ++latestId);
    used++;
    return slots[slot];
  }

  /** Drops the dead. The old table stays whole until the new one is, in case an error strikes. */
  private void rebuild() {
    int alive = 0;
    for (Identity identity : slots) {
      alive += identity != null && identity.get() != null ? 1 : 0;
    }
    Identity[] fresh = new Identity[Math.max(SMALLEST, 8 * Integer.highestOneBit(alive))];
    for (Identity identity : slots) {
      if (identity != null && identity.get() != null) {
        int slot = identity.hash & fresh.length - 1;
        while (fresh[slot] != null) {
          slot = slot + 1 & fresh.length - 1;
        }
        fresh[slot] = identity;
      }
    }
    slots = fresh;
    used = alive;
  }
}
