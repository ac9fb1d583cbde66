package mendel.runner;

import java.net.URL;
import java.net.URLClassLoader;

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
}
