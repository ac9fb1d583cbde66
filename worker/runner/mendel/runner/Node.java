package mendel.runner;

import java.util.ArrayList;
import java.util.List;

/** A test or a group of tests, in terms that all frameworks share. */
public final class Node {
  final Root root;

  /** Null for a group that is above all classes, such as an engine. */
  final String className;

  /** Null for a group; empty for a failure that stands in for a class's tests. */
  final String method;

  /** What a later JVM would call this test; null if it only appeared during the run. */
  final String key;

  final List<Node> children = new ArrayList<>();
  int number = -1;

  private Node(Root root, String className, String method, String key) {
    this.root = root;
    this.className = className;
    this.method = method;
    this.key = key;
  }

  public static Node group(Root root, String className) {
    return new Node(root, className, null, null);
  }

  public static Node test(Root root, String className, String method, String key) {
    return new Node(root, className, method, key);
  }

  /** Another invocation of this test. */
  public Node invocation() {
    return new Node(root, className, method, null);
  }

  public void add(Node child) {
    children.add(child);
  }

  public boolean isTest() {
    return method != null;
  }

  public boolean holdsTests() {
    return isTest() || children.stream().anyMatch(Node::holdsTests);
  }

  public String className() {
    return className;
  }
}
