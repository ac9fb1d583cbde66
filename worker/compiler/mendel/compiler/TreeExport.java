package mendel.compiler;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import mendel.common.Message;

/** Flattens an attributed file into rows of numbers, one for each node that has text. */
final class TreeExport {
  private static final int NONE = -1;
  private static final int COLUMNS = 8;

  private final CompilationUnitTree unit;
  private final String text;
  private final Trees trees;
  private final SourcePositions positions;
  private final Symbols symbols;
  private final Map<String, Integer> strings = new LinkedHashMap<>();
  private final List<Object> literals = new ArrayList<>();
  private int[] rows = new int[1024 * COLUMNS];
  private int count;

  TreeExport(JavacTask task, CompilationUnitTree unit, String text) {
    this.text = text;
    this.unit = unit;
    this.trees = Trees.instance(task);
    this.positions = trees.getSourcePositions();
    this.symbols = new Symbols(task.getElements(), task.getTypes());
  }

  Map<String, Object> export(int source) {
    add(new Child("", new TreePath(unit), 0, text.length()), NONE);
    Map<String, Object> tree = Message.of("source", source, "strings", strings.keySet());
    tree.put("rows", Arrays.copyOf(rows, count * COLUMNS));
    tree.put("literals", literals);
    tree.put("symbols", symbols.described);
    return tree;
  }

  private void add(Child node, int parent) {
    Tree tree = node.path.getLeaf();
    boolean typed = tree instanceof ExpressionTree || tree instanceof VariableTree;
    int[] row = {
      intern(tree.getKind().name()),
      intern(node.role),
      parent,
      node.start,
      node.end,
      intern(Getters.of(tree).name(tree)),
      intern(typed ? symbols.print(trees.getTypeMirror(node.path)) : null),
      symbol(node.path)
    };
    int index = count++;
    if (count * COLUMNS > rows.length) {
      rows = Arrays.copyOf(rows, rows.length * 2);
    }
    System.arraycopy(row, 0, rows, index * COLUMNS, COLUMNS);
    if (tree instanceof LiteralTree) {
      literals.add(Arrays.asList(index, Constants.describe(((LiteralTree) tree).getValue())));
    }
    for (Child child : children(node.path)) {
      add(child, index);
    }
  }

  private List<Child> children(TreePath path) {
    Tree parent = path.getLeaf();
    List<Child> children = new ArrayList<>();
    Set<Tree> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    Getters.of(parent)
        .forEachChild(
            parent,
            (role, held) -> {
              Tree tree = withoutImpliedName(parent, held);
              boolean isWritten = hasText(tree) && !isAddedMember(parent, role, tree);
              if (isWritten && seen.add(tree) && !isRepeated(parent, role, tree, children)) {
                children.add(
                    new Child(role, new TreePath(path, tree), start(parent, tree), end(tree)));
              }
            });
    Collections.sort(children);
    return children;
  }

  /** javac turns {@code @A("x")} into {@code @A(value = "x")}. */
  private Tree withoutImpliedName(Tree parent, Tree child) {
    boolean implied =
        child instanceof AssignmentTree
            && parent.getKind().name().endsWith("ANNOTATION")
            && !hasText(((AssignmentTree) child).getVariable());
    return implied ? ((AssignmentTree) child).getExpression() : child;
  }

  /** Whether the same text is also reached by another way, which is the one exported. */
  private static boolean isRepeated(Tree parent, String role, Tree child, List<Child> earlier) {
    if (parent instanceof ClassTree) {
      return ((ClassTree) parent).getSimpleName().length() == 0 && role.endsWith("Clause");
    }
    if (parent.getKind() == Tree.Kind.INSTANCE_OF && role.equals("type")) {
      return earlier.stream().anyMatch(sibling -> sibling.role.equals("pattern"));
    }
    return child.getKind().name().equals("CONSTANT_CASE_LABEL");
  }

  private int symbol(TreePath path) {
    Tree tree = path.getLeaf();
    if (tree instanceof ClassTree || tree instanceof MethodTree) {
      return symbols.declare(trees.getElement(path));
    }
    if (tree instanceof NewClassTree && ((NewClassTree) tree).getClassBody() != null) {
      return symbols.indexOf(superConstructor(path, ((NewClassTree) tree).getClassBody()));
    }
    return tree == unit ? NONE : symbols.indexOf(trees.getElement(path));
  }

  /** An anonymous class's own constructor is made up; the arguments are for the one it calls. */
  private Element superConstructor(TreePath creation, ClassTree body) {
    for (Tree member : body.getMembers()) {
      if (member instanceof MethodTree && ((MethodTree) member).getName().contentEquals("<init>")) {
        for (StatementTree statement : ((MethodTree) member).getBody().getStatements()) {
          if (statement instanceof ExpressionStatementTree) {
            Tree call = ((ExpressionStatementTree) statement).getExpression();
            return trees.getElement(new TreePath(creation, call));
          }
        }
      }
    }
    return null;
  }

  private boolean hasText(Tree tree) {
    int start = start(tree);
    return start >= 0 && end(tree) > start && end(tree) <= text.length();
  }

  /** A processor that adds members lends them the place of an annotation or of a field's name. */
  private boolean isAddedMember(Tree parent, String role, Tree child) {
    if (!(parent instanceof ClassTree && role.equals("members"))) {
      return false;
    }
    String written = text.substring(start(child), end(child));
    return end(child) <= end(((ClassTree) parent).getModifiers())
        || child instanceof MethodTree && !written.contains("(") && !written.contains("{");
  }

  /** javac lets the body of an enum constant start at the constant's name. */
  private int start(Tree parent, Tree child) {
    if (!(parent instanceof NewClassTree && child instanceof ClassTree)) {
      return start(child);
    }
    int from = Math.max(start(parent), start(child));
    for (Tree argument : ((NewClassTree) parent).getArguments()) {
      from = Math.max(from, end(argument));
    }
    return Math.max(from, text.indexOf('{', from));
  }

  private int start(Tree tree) {
    return (int) positions.getStartPosition(unit, tree);
  }

  private int end(Tree tree) {
    return (int) positions.getEndPosition(unit, tree);
  }

  private int intern(String string) {
    return string == null ? NONE : strings.computeIfAbsent(string, unused -> strings.size());
  }

  private static final class Child implements Comparable<Child> {
    final String role;
    final TreePath path;
    final int start;
    final int end;

    Child(String role, TreePath path, int start, int end) {
      this.role = role;
      this.path = path;
      this.start = start;
      this.end = end;
    }

    @Override
    public int compareTo(Child other) {
      return start != other.start ? start - other.start : end - other.end;
    }
  }
}
