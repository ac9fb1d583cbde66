package mendel.probe;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The events between two drains, with a mark wherever another thread takes over. */
final class TracePart {
  /** A busy background thread thus cannot use up the room of the test's own. */
  private static final int BYTES_OF_A_THREAD = 4 << 20;

  private static final int BYTES_OF_ALL = 2 * BYTES_OF_A_THREAD;

  /** The share of one thread. */
  static final class Track {
    final Thread thread = Thread.currentThread();
    final boolean[] muted = Muting.flag();
    boolean isCut;
    private int number;
    private int bytes;
  }

  volatile boolean isCut;

  private final Map<Thread, Track> tracks = new IdentityHashMap<>();
  private final Bytes events = new Bytes();
  private final Descriptions objects = new Descriptions();

  /** Read without a lock: a thread takes it only if it is its own. */
  private Track latest;

  private Track writer;

  Track track() {
    Track track = latest;
    if (track != null && track.thread == Thread.currentThread()) {
      return track;
    }
    synchronized (tracks) {
      track = tracks.get(Thread.currentThread());
      if (track == null) {
        track = new Track();
        track.number = tracks.size();
        tracks.put(track.thread, track);
      }
    }
    latest = track;
    return track;
  }

  void write(Track track, int tag, long number, Object subject) {
    int before = size();
    if (track.bytes > BYTES_OF_A_THREAD || before > BYTES_OF_ALL) {
      track.isCut = true;
      isCut = true;
      return;
    }
    long payload = tag >= Trace.REFERENCE ? objects.numberOf(subject) : number;
    events.begin();
    if (track != writer) {
      events.tagged(Trace.THREAD, track.number);
    }
    events.tagged(tag, payload);
    events.commit();
    writer = track;
    track.bytes += size() - before;
  }

  private int size() {
    return events.size() + objects.bytes.size();
  }

  Map<String, Object> export() {
    if (events.size() == 0 && !isCut) {
      return null;
    }
    Map<String, Object> part = new LinkedHashMap<>();
    part.put("objects", objects.bytes.base64());
    part.put("events", events.base64());
    part.put("cut", isCut);
    return part;
  }
}
