package mendel.probe;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** One execution of a watched or logged site. */
final class Event {
  final String site;
  final boolean isWatched;
  final boolean isLogged;

  private final List<Object> arguments = new ArrayList<>();
  private boolean hasReceiver;
  private Object receiver;

  private Map<String, Object> watched;
  private Map<String, Object> logged;
  private int loggedWeight;
  private Object result;
  private volatile boolean returned;

  Event(String site, boolean isWatched, boolean isLogged) {
    this.site = site;
    this.isWatched = isWatched;
    this.isLogged = isLogged;
  }

  void setReceiver(Object value) {
    hasReceiver = true;
    receiver = value;
  }

  void addArgument(Object value) {
    arguments.add(value);
  }

  /** Describes the operands before the call can change them, and lets go of them. */
  void snapshotOperands() {
    if (isLogged) {
      logged = describeOperands(this::weighedSnapshot, this::weighedSnapshot);
    }
    if (isWatched) {
      watched = describeOperands(Event::receiverSnapshot, value -> Snapshot.deep().take(value));
    }
    receiver = null;
    arguments.clear();
  }

  void finish() {
    returned = true;
  }

  void finish(Object value) {
    if (isWatched) {
      result = Snapshot.deep().take(value);
    }
    returned = true;
  }

  Map<String, Object> describeWatched() {
    Map<String, Object> event = new LinkedHashMap<>(watched);
    boolean hasReturned = returned;
    event.put("returned", hasReturned);
    if (hasReturned && result != null) {
      event.put("result", result);
    }
    return event;
  }

  Map<String, Object> describeLogged() {
    return logged;
  }

  int loggedWeight() {
    return loggedWeight;
  }

  private Map<String, Object> describeOperands(
      UnaryOperator<Object> ofReceiver, UnaryOperator<Object> ofArgument) {
    Map<String, Object> event = new LinkedHashMap<>();
    event.put("site", site);
    if (hasReceiver) {
      event.put("receiver", ofReceiver.apply(receiver));
    }
    List<Object> values = new ArrayList<>(arguments);
    values.replaceAll(ofArgument);
    event.put("arguments", values);
    return event;
  }

  private Object weighedSnapshot(Object value) {
    Snapshot snapshot = Snapshot.shallow();
    Object taken = snapshot.take(value);
    loggedWeight += snapshot.weight();
    return taken;
  }

  private static Object receiverSnapshot(Object value) {
    Field subject = Kinds.subjectField(value);
    if (subject != null) {
      return Snapshot.deep().takeAssertion(value, subject);
    }
    return (Kinds.isData(value) ? Snapshot.deep() : Snapshot.shallow()).take(value);
  }
}
