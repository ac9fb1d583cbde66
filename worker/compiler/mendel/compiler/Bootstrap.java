package mendel.compiler;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import javax.tools.ToolProvider;

/**
 * Compiles the worker and then becomes its first compiler, so that javac starts cold only once. It
 * is launched as a source file, so it can name no other class of the worker.
 */
public final class Bootstrap {
  private Bootstrap() {}

  /** The arguments are javac's, and begin with {@code -d} and the output folder. */
  public static void main(String[] arguments) throws Exception {
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
      System.exit(1);
    }
    File output = new File(arguments[1]);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {output.toURI().toURL()})) {
      // Mendel moves the folder into its cache once it is greeted, so nothing can be loaded later.
      for (String part : Arrays.asList("common", "compiler")) {
        for (String file : new File(output, "mendel/" + part).list()) {
          loader.loadClass("mendel." + part + "." + file.replace(".class", ""));
        }
      }
      Class<?> main = loader.loadClass("mendel.compiler.CompilerMain");
      main.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
  }
}
