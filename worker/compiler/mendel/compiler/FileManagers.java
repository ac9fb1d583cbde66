package mendel.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** File managers that stay open between compilations, so that each jar is indexed once. */
final class FileManagers {
  private static final int MOST_KEPT = 8;

  final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();

  /** A file manager remembers options such as the processor path, so each set has its own. */
  private final Map<List<String>, StandardJavaFileManager> byOptions = new HashMap<>();

  private final Map<File, String> jarStamps = new HashMap<>();

  StandardJavaFileManager get(List<String> options, List<File> classpath) throws IOException {
    if (noteChangedJars(classpath) || byOptions.size() > MOST_KEPT) {
      for (StandardJavaFileManager stale : byOptions.values()) {
        stale.close();
      }
      byOptions.clear();
    }
    return byOptions.computeIfAbsent(
        options, unused -> javac.getStandardFileManager(null, Locale.ROOT, UTF_8));
  }

  private boolean noteChangedJars(List<File> classpath) {
    boolean changed = false;
    for (File entry : classpath) {
      if (entry.isFile()) {
        String stamp = entry.length() + " " + entry.lastModified();
        String before = jarStamps.put(entry, stamp);
        changed |= before != null && !before.equals(stamp);
      }
    }
    return changed;
  }
}
