package mendel.maven;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.inject.Inject;
import javax.inject.Named;
import javax.inject.Provider;
import javax.inject.Singleton;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Model;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.io.xpp3.MavenXpp3Reader;
import org.apache.maven.model.io.xpp3.MavenXpp3Writer;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.codehaus.plexus.util.xml.pull.XmlPullParserException;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;

/**
 * Runs inside Maven: takes the plugins that Mendel names out of the build, lets the rest run, and
 * writes down what Maven then knows about each module.
 *
 * <p>The folder in {@code MENDEL_EXCHANGE} holds {@code request.properties} and receives {@code
 * answer.json} or {@code failure.txt}.
 */
@Named("mendel")
@Singleton
public final class Describer extends AbstractEventSpy {
  private final Provider<ProjectDependenciesResolver> projects;
  private final Provider<RepositorySystem> repositories;
  private final Path exchange = Paths.get(System.getenv("MENDEL_EXCHANGE"));
  private final Properties request = new Properties();
  private final Map<String, String> declaredBuilds = new HashMap<>();
  private final List<Object> executed = Collections.synchronizedList(new ArrayList<>());

  @Inject
  Describer(
      Provider<ProjectDependenciesResolver> projects, Provider<RepositorySystem> repositories) {
    this.projects = projects;
    this.repositories = repositories;
  }

  @Override
  public void onEvent(Object event) throws IOException {
    if (!(event instanceof ExecutionEvent)) {
      return;
    }
    ExecutionEvent step = (ExecutionEvent) event;
    MavenSession session = step.getSession();
    if (step.getType() == ExecutionEvent.Type.SessionStarted) {
      try (Reader reader = Files.newBufferedReader(exchange.resolve("request.properties"))) {
        request.load(reader);
      }
      for (MavenProject project : session.getProjects()) {
        prune(project);
      }
    } else if (step.getType() == ExecutionEvent.Type.MojoStarted) {
      MojoExecution mojo = step.getMojoExecution();
      PluginExecution declared = mojo.getPlugin().getExecutionsAsMap().get(mojo.getExecutionId());
      Object configuration = declared == null ? null : declared.getConfiguration();
      executed.add(
          Json.object(
              "plugin", mojo.getArtifactId(),
              "goal", mojo.getGoal(),
              "configuration", String.valueOf(configuration)));
    } else if (step.getType() == ExecutionEvent.Type.SessionEnded
        && !session.getResult().hasExceptions()) {
      try {
        write("answer.json", Json.text(answer(session)));
      } catch (DependencyResolutionException
          | RepositoryException
          | XmlPullParserException
          | RuntimeException e) {
        write("failure.txt", explanation(e));
      }
    }
  }

  private void prune(MavenProject project) throws IOException {
    // Kept as text, since in Maven 4 a clone of the model follows later changes.
    declaredBuilds.put(project.getId(), buildSection(project));
    for (Plugin plugin : project.getBuildPlugins()) {
      boolean unwanted = listed("skippedPlugins").contains(plugin.getArtifactId());
      plugin.getExecutions().removeIf(execution -> unwanted || skipsItself(execution));
      plugin.flushExecutionMap();
    }
    // Maven offers a module's output folders to the plugins of its siblings only after these.
    project.addLifecyclePhase("compile");
    project.addLifecyclePhase("test-compile");
  }

  /** Loading a plugin costs far more than the goal that then does nothing. */
  private static boolean skipsItself(PluginExecution execution) {
    Xpp3Dom configuration = (Xpp3Dom) execution.getConfiguration();
    Xpp3Dom skip = configuration == null ? null : configuration.getChild("skip");
    return skip != null && "true".equals(skip.getValue());
  }

  private Object answer(MavenSession session)
      throws DependencyResolutionException,
          RepositoryException,
          IOException,
          XmlPullParserException {
    Resolver resolver = new Resolver(session, projects.get(), repositories.get());
    List<String> wantedJars = listed("jars");
    if (!wantedJars.isEmpty()) {
      return resolver.jars(session.getTopLevelProject(), wantedJars);
    }
    List<Object> modules = new ArrayList<>();
    for (MavenProject project : session.getProjects()) {
      if (!"pom".equals(project.getPackaging())) {
        modules.add(module(project, resolver));
      }
    }
    return Json.object(
        "repository",
        session.getRepositorySession().getLocalRepository().getBasedir(),
        "user_properties",
        session.getUserProperties(),
        "executed",
        executed,
        "modules",
        modules);
  }

  private Object module(MavenProject project, Resolver resolver)
      throws DependencyResolutionException,
          RepositoryException,
          IOException,
          XmlPullParserException {
    String declared = declaredBuilds.get(project.getId());
    List<Plugin> plugins =
        new MavenXpp3Reader().read(new StringReader(declared), false).getBuild().getPlugins();
    List<Object> poms = new ArrayList<>();
    for (MavenProject link = project; link != null; link = link.getParent()) {
      poms.add(link.getFile() == null ? resolver.installedPom(link) : link.getFile());
    }
    return Json.object(
        "group",
        project.getGroupId(),
        "artifact",
        project.getArtifactId(),
        "dir",
        project.getBasedir(),
        "poms",
        poms,
        "declared",
        declared,
        "model",
        buildSection(project),
        "properties",
        project.getProperties(),
        "main_roots",
        project.getCompileSourceRoots(),
        "test_roots",
        project.getTestCompileSourceRoots(),
        "dependencies",
        resolver.dependencies(project),
        "tool_jars",
        resolver.toolJars(project, plugins, listed("skippedGroups")));
  }

  private static String buildSection(MavenProject project) throws IOException {
    Model model = new Model();
    model.setBuild(project.getBuild().clone());
    StringWriter xml = new StringWriter();
    new MavenXpp3Writer().write(xml, model);
    return xml.toString();
  }

  /** The resolver names what it lacks at the top, and the reason at the bottom. */
  private static String explanation(Exception failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String summary =
        failure instanceof RuntimeException ? failure.toString() : failure.getMessage();
    String reason = String.valueOf(cause.getMessage());
    return summary.contains(reason) ? summary : summary + "\n" + reason;
  }

  private List<String> listed(String key) {
    String list = request.getProperty(key, "");
    return list.isEmpty() ? Collections.emptyList() : Arrays.asList(list.split(","));
  }

  private void write(String name, String text) throws IOException {
    Files.write(exchange.resolve(name), text.getBytes(StandardCharsets.UTF_8));
  }
}
