package mendel.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mendel.common.Channel;
import mendel.probe.Entries;

/** Tells Mendel which methods were entered on behalf of which class, test or initializer. */
final class Credits {
  /** Stands for all test classes. */
  static final String ALL = "";

  private final Channel channel;

  /** By root, class and method. The many rows of one test would repeat each other. */
  private final Map<List<String>, Set<Integer>> told = new HashMap<>();

  Credits(Channel channel) {
    this.channel = channel;
  }

  /** Credits each of these classes with what has run since the last call. */
  synchronized void giveToRoots(Collection<String> roots) {
    Set<Integer> methods = drain();
    for (String root : roots) {
      tell(Arrays.asList(root, "", ""), methods);
    }
  }

  /** Credits the running tests, each running class that has none at the moment, or else all. */
  synchronized void give(Collection<Node> running) {
    Set<List<String>> entrants = new HashSet<>();
    Set<String> idle = new HashSet<>();
    for (Node node : running) {
      if (node.className != null) {
        idle.add(node.root.name);
      }
    }
    if (idle.isEmpty()) {
      idle.add(ALL);
    }
    for (Node node : running) {
      if (node.isTest() && node.className != null) {
        entrants.add(Arrays.asList(node.root.name, node.className, node.method));
        idle.remove(node.root.name);
      }
    }
    if (!entrants.isEmpty()) {
      told.keySet().retainAll(entrants);
    }
    for (String root : idle) {
      entrants.add(Arrays.asList(root, "", ""));
    }
    Set<Integer> methods = drain();
    for (List<String> entrant : entrants) {
      tell(entrant, methods);
    }
  }

  private Set<Integer> drain() {
    Map<Integer, Set<Integer>> drained = Entries.drain();
    Set<Integer> all = drained.remove(Entries.ALL);
    for (Map.Entry<Integer, Set<Integer>> entry : drained.entrySet()) {
      List<Integer> methods = new ArrayList<>(entry.getValue());
      channel.send("initialized", "initializer", entry.getKey(), "methods", methods);
    }
    return all == null ? new HashSet<>() : all;
  }

  private void tell(List<String> entrant, Set<Integer> methods) {
    Set<Integer> known = told.computeIfAbsent(entrant, unused -> new HashSet<>());
    List<Integer> news = new ArrayList<>();
    for (Integer method : methods) {
      if (known.add(method)) {
        news.add(method);
      }
    }
    if (!news.isEmpty()) {
      channel.send("entered", "by", entrant, "methods", news);
    }
  }
}
