package mendel.compiler;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import mendel.common.Channel;
import mendel.common.Message;

/** Copies class files out of the JDK's image and the class path, without loading them. */
final class ClassCopies {
  private ClassCopies() {}

  static void answer(Message request, Channel channel) {
    try {
      copy(request);
      channel.send("compiled", "errors", Collections.emptyList(), "trees", Collections.emptyList());
    } catch (IOException failure) {
      channel.send("crashed", "words", failure.toString());
    }
  }

  private static void copy(Message request) throws IOException {
    List<URL> classpath = new ArrayList<>();
    for (String entry : request.texts("classpath")) {
      classpath.add(new File(entry).toURI().toURL());
    }
    ClassLoader jdk = ClassLoader.getSystemClassLoader().getParent();
    try (URLClassLoader loader = new URLClassLoader(classpath.toArray(new URL[0]), jdk)) {
      List<String> names = request.texts("copied_classes");
      for (int index = 0; index < names.size(); index++) {
        String resource = names.get(index).replace('.', '/') + ".class";
        try (InputStream bytes = loader.getResourceAsStream(resource)) {
          if (bytes != null) {
            Files.copy(bytes, Paths.get(request.text("output"), index + ".class"));
          }
        }
      }
    }
  }
}
