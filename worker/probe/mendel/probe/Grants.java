package mendel.probe;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The guard's exceptions for a class that has help: given files, temporary ones, and properties.
 */
public final class Grants {
  /** Lists the paths that may be read, with bars between them. Without it nothing is granted. */
  public static final String PROPERTY = "mendel.grants";

  private static final List<Path> TEMPORARY = new ArrayList<>();
  private static final Map<String, String> OLD_PROPERTIES = new HashMap<>();

  private Grants() {}

  public static void makesTemporary(String call) {
    if (System.getProperty(PROPERTY) == null) {
      Guard.refuse(call);
    }
  }

  public static void made(Object temporary) {
    TEMPORARY.add(pathOf(temporary));
  }

  public static void writes(Object place, String call) {
    if (place != Guard.OVERRIDDEN && !isTemporary(pathOf(place))) {
      Guard.refuse(call);
    }
  }

  public static void setsProperty(Object key, String call) {
    if (System.getProperty(PROPERTY) == null
        || String.valueOf(key).matches("(?s)null|(javax?|jdk|sun|com\\.sun|user|mendel)\\..*|")) {
      Guard.refuse(call);
    }
    if (!OLD_PROPERTIES.containsKey(key)) {
      OLD_PROPERTIES.put((String) key, System.getProperty((String) key));
    }
  }

  static boolean canRead(Object place) {
    String given = System.getProperty(PROPERTY);
    Path path = given == null ? null : pathOf(place);
    if (path == null) {
      return false;
    }
    for (String root : given.split("\\|")) {
      if (!root.isEmpty() && path.startsWith(pathOf(root))) {
        return true;
      }
    }
    return isTemporary(path);
  }

  /** A statement that leaves a property changed would change the tests after it. */
  public static void endStatement() {
    for (Map.Entry<String, String> old : OLD_PROPERTIES.entrySet()) {
      Object left =
          old.getValue() == null
              ? System.clearProperty(old.getKey())
              : System.setProperty(old.getKey(), old.getValue());
      if (left == null ? old.getValue() != null : !left.equals(old.getValue())) {
        Guard.refused = "java.lang.System.setProperty";
      }
    }
    OLD_PROPERTIES.clear();
  }

  public static void endSequence() {
    for (Path path : TEMPORARY) {
      delete(path.toFile());
    }
    TEMPORARY.clear();
  }

  private static void delete(File file) {
    if (!file.delete() && file.isDirectory() && file.setReadable(true)) {
      file.setWritable(true);
      file.setExecutable(true);
      for (File inner : file.listFiles()) {
        delete(inner);
      }
      file.delete();
    }
  }

  private static boolean isTemporary(Path path) {
    return path != null && TEMPORARY.stream().anyMatch(path::startsWith);
  }

  /** A subclass of File could give another path than the one that it stands for. */
  private static Path pathOf(Object place) {
    boolean isPlain =
        place instanceof String
            || place instanceof Path
            || place != null && place.getClass() == File.class;
    try {
      return isPlain ? Paths.get(place.toString()).toAbsolutePath().normalize() : null;
    } catch (InvalidPathException noPath) {
      return null;
    }
  }
}
