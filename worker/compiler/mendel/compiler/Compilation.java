package mendel.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import mendel.common.Channel;
import mendel.common.Message;

/** One run of javac: attributes the sources, exports trees, then writes class files. */
final class Compilation {
  private final Message request;
  private final FileManagers fileManagers;
  private final Map<URI, Source> sources = new LinkedHashMap<>();
  private final List<Object> errors = new ArrayList<>();
  private final List<Object> trees = new ArrayList<>();
  private final StringWriter log = new StringWriter();

  Compilation(Message request, FileManagers fileManagers) {
    this.request = request;
    this.fileManagers = fileManagers;
    List<Message> messages = request.objects("sources");
    for (int index = 0; index < messages.size(); index++) {
      Source source = new Source(index, messages.get(index));
      sources.put(source.toUri(), source);
    }
  }

  void answer(Channel channel) {
    JavacTask task;
    try {
      task = newTask();
    } catch (IOException | IllegalArgumentException | IllegalStateException refusal) {
      channel.send("refused", "words", String.valueOf(refusal.getMessage()));
      return;
    }
    try {
      run(task);
    } catch (IOException | RuntimeException | AssertionError | LinkageError crash) {
      crash.printStackTrace(new PrintWriter(log));
      channel.send("crashed", "words", log.toString());
      return;
    }
    channel.send("compiled", "errors", errors, "trees", trees);
  }

  private JavacTask newTask() throws IOException {
    List<String> options = request.texts("options");
    List<File> classpath = new ArrayList<>();
    for (String entry : request.texts("classpath")) {
      classpath.add(new File(entry));
    }
    StandardJavaFileManager files = fileManagers.get(options, classpath);
    files.setLocation(StandardLocation.CLASS_PATH, classpath);
    files.setLocation(StandardLocation.SOURCE_PATH, Collections.emptyList());
    files.setLocation(StandardLocation.CLASS_OUTPUT, folder("output"));
    files.setLocation(StandardLocation.SOURCE_OUTPUT, folder("generated"));
    JavaFileManager manager = isModule() ? withoutSourcePath(files) : files;
    return (JavacTask)
        fileManagers.javac.getTask(log, manager, this::note, options, null, sources.values());
  }

  private boolean isModule() {
    return sources.values().stream()
        .anyMatch(source -> source.isNameCompatible("module-info", JavaFileObject.Kind.SOURCE));
  }

  /** If there is a source path, even an empty one, javac wants a module's files to be on it. */
  private static JavaFileManager withoutSourcePath(JavaFileManager files) {
    return new ForwardingJavaFileManager<JavaFileManager>(files) {
      @Override
      public boolean hasLocation(Location location) {
        return location != StandardLocation.SOURCE_PATH && super.hasLocation(location);
      }
    };
  }

  private List<File> folder(String name) {
    return Collections.singletonList(new File(request.text(name)));
  }

  private void run(JavacTask task) throws IOException {
    Iterable<? extends CompilationUnitTree> units = task.parse();
    try {
      task.analyze();
    } catch (RuntimeException | AssertionError crash) {
      // javac may trip over code that it has already rejected. Its errors still stand.
      if (errors.isEmpty()) {
        throw crash;
      }
    }
    for (CompilationUnitTree unit : units) {
      Source source = sources.get(unit.getSourceFile().toUri());
      if (source != null && source.wantsTree) {
        trees.add(new TreeExport(task, unit, source.text).export(source.index));
      }
    }
    if (errors.isEmpty() && request.flag("generate")) {
      task.generate();
    }
  }

  private void note(Diagnostic<? extends JavaFileObject> diagnostic) {
    if (diagnostic.getKind() != Diagnostic.Kind.ERROR) {
      return;
    }
    JavaFileObject file = diagnostic.getSource();
    Source source = file == null ? null : sources.get(file.toUri());
    if (source != null && request.flag("trees_of_errors")) {
      source.wantsTree = true;
    }
    Map<String, Object> error = new LinkedHashMap<>();
    error.put("source", source == null ? null : source.index);
    error.put("file", file == null ? null : file.getName());
    error.put("start", diagnostic.getStartPosition());
    error.put("end", diagnostic.getEndPosition());
    error.put("position", diagnostic.getPosition());
    error.put("line", Math.max(0, diagnostic.getLineNumber()));
    error.put("code", String.valueOf(diagnostic.getCode()));
    error.put("words", diagnostic.getMessage(Locale.ROOT));
    errors.add(error);
  }

  private static final class Source extends SimpleJavaFileObject {
    final int index;
    final String text;
    boolean wantsTree;

    Source(int index, Message message) {
      super(new File(message.text("path")).toURI(), Kind.SOURCE);
      this.index = index;
      this.text = message.text("text");
      this.wantsTree = message.flag("tree");
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }
  }
}
