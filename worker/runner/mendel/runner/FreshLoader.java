package mendel.runner;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * Loads the project's own classes and resources before it asks the system loader. A build puts them
 * ahead of the libraries too, and one of those may be a released version of the project itself.
 */
final class FreshLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  FreshLoader(URL[] folders) {
    super(folders, ClassLoader.getSystemClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      boolean isOwn =
          !name.startsWith("java.") && findResource(name.replace('.', '/') + ".class") != null;
      return isOwn ? findClass(name) : super.loadClass(name, resolve);
    }
  }

  @Override
  public URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : super.getResource(name);
  }

  /**
   * Versions of the same classes lie in several folders. A test that scans a package must see each
   * class once, as in the build, so a folder that adds nothing to another is left out.
   */
  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    List<URL> found = Collections.list(super.findResources(name));
    for (URL url : new ArrayList<>(found)) {
      if (found.stream().anyMatch(other -> other != url && repeats(file(url), file(other)))) {
        found.removeIf(other -> other == url);
      }
    }
    return Collections.enumeration(found);
  }

  /** Whether this is a folder of nothing but classes, all of which the other has too. */
  private static boolean repeats(File folder, File other) {
    File[] entries = folder == null || other == null ? null : folder.listFiles();
    if (entries == null || entries.length == 0) {
      return false;
    }
    for (File entry : entries) {
      File twin = new File(other, entry.getName());
      if (!(entry.getName().endsWith(".class") ? twin.isFile() : repeats(entry, twin))) {
        return false;
      }
    }
    return true;
  }

  /** Null for what lies in a jar. */
  private static File file(URL url) {
    try {
      return url.getProtocol().equals("file") ? new File(url.toURI()) : null;
    } catch (URISyntaxException | IllegalArgumentException unusable) {
      return null;
    }
  }
}
