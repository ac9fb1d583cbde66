package mendel.runner;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mendel.common.Channel;
import mendel.probe.Entries;

/** Tells Mendel, once each, which methods were entered on behalf of which test class. */
final class Credits {
  /** Stands for all test classes. */
  static final String ALL = "";

  private final Channel channel;
  private final Map<String, Set<Integer>> told = new HashMap<>();

  Credits(Channel channel) {
    this.channel = channel;
  }

  /** Credits each of these classes with what has run since the last call. */
  synchronized void give(Collection<String> roots) {
    tell(ALL, Entries.drain(true));
    List<Integer> methods = Entries.drain(false);
    for (String root : roots) {
      tell(root, methods);
    }
  }

  private void tell(String root, List<Integer> methods) {
    List<Integer> news = new ArrayList<>();
    for (Integer method : methods) {
      if (told.computeIfAbsent(root, unused -> new HashSet<>()).add(method)) {
        news.add(method);
      }
    }
    if (!news.isEmpty()) {
      channel.send("entered", "root", root, "methods", news);
    }
  }
}
