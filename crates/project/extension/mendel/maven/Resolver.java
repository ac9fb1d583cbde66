package mendel.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Dependency;
import org.apache.maven.model.DependencyManagement;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.DependencyFilter;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.DependencyRequest;

/**
 * Asks Maven's resolver for jars. The modules of the build itself are listed without a file, so
 * they need be neither compiled nor installed.
 */
final class Resolver {
  private final RepositorySystemSession session;
  private final ProjectDependenciesResolver projects;
  private final RepositorySystem repositories;
  private final Set<String> reactor = new HashSet<>();
  private final DependencyFilter external = (node, parents) -> !isSibling(node.getArtifact());

  Resolver(
      MavenSession maven, ProjectDependenciesResolver projects, RepositorySystem repositories) {
    this.session = maven.getRepositorySession();
    this.projects = projects;
    this.repositories = repositories;
    for (MavenProject project : maven.getProjects()) {
      reactor.add(
          project.getGroupId() + ":" + project.getArtifactId() + ":" + project.getVersion());
    }
  }

  /** All that a module depends on, in the order of its classpath. */
  List<Object> dependencies(MavenProject project) throws DependencyResolutionException {
    DefaultDependencyResolutionRequest request =
        new DefaultDependencyResolutionRequest(project, session);
    request.setResolutionFilter(external);
    return flatten(projects.resolve(request).getDependencyGraph(), new ArrayList<>());
  }

  /** The jars that the compiler's and Surefire's settings name, by {@code setting/execution}. */
  Map<String, Object> toolJars(
      MavenProject project, List<Plugin> plugins, List<String> skippedGroups)
      throws RepositoryException {
    Map<String, Object> jars = new TreeMap<>();
    for (Plugin plugin : plugins) {
      boolean surefire = plugin.getArtifactId().equals("maven-surefire-plugin");
      if (surefire) {
        jars.put("plugin/surefire", closure(project, plugin.getDependencies(), skippedGroups));
      } else if (!plugin.getArtifactId().equals("maven-compiler-plugin")) {
        continue;
      }
      String setting = surefire ? "additionalClasspathDependencies" : "annotationProcessorPaths";
      for (PluginExecution execution : plugin.getExecutions()) {
        Xpp3Dom configuration = (Xpp3Dom) execution.getConfiguration();
        Xpp3Dom list = configuration == null ? null : configuration.getChild(setting);
        if (list != null && list.getChildCount() > 0) {
          List<Dependency> roots = new ArrayList<>();
          for (Xpp3Dom item : list.getChildren()) {
            roots.add(dependency(item, project.getDependencyManagement()));
          }
          jars.put(setting + "/" + execution.getId(), closure(project, roots, skippedGroups));
        }
      }
    }
    return jars;
  }

  /** The files of single {@code group:artifact:version} coordinates. */
  List<File> jars(MavenProject project, List<String> coordinates) throws RepositoryException {
    List<File> files = new ArrayList<>();
    for (String coordinate : coordinates) {
      ArtifactRequest request =
          new ArtifactRequest(
              new DefaultArtifact(coordinate), project.getRemoteProjectRepositories(), null);
      files.add(repositories.resolveArtifact(session, request).getArtifact().getFile());
    }
    return files;
  }

  /** Where the local repository keeps a parent that is not part of the project. */
  File installedPom(MavenProject parent) {
    Artifact pom =
        new DefaultArtifact(
            parent.getGroupId(), parent.getArtifactId(), "pom", parent.getVersion());
    String path = session.getLocalRepositoryManager().getPathForLocalArtifact(pom);
    return new File(session.getLocalRepository().getBasedir(), path);
  }

  private List<Object> closure(
      MavenProject project, List<Dependency> roots, List<String> skippedGroups)
      throws RepositoryException {
    CollectRequest collect = new CollectRequest();
    collect.setRepositories(project.getRemoteProjectRepositories());
    for (Dependency root : roots) {
      if (!skippedGroups.contains(root.getGroupId())) {
        collect.addDependency(
            RepositoryUtils.toDependency(root, session.getArtifactTypeRegistry()));
      }
    }
    DependencyRequest request = new DependencyRequest(collect, external);
    return flatten(repositories.resolveDependencies(session, request).getRoot(), new ArrayList<>());
  }

  private static Dependency dependency(Xpp3Dom item, DependencyManagement management) {
    Dependency dependency = new Dependency();
    dependency.setGroupId(text(item, "groupId"));
    dependency.setArtifactId(text(item, "artifactId"));
    dependency.setVersion(text(item, "version"));
    dependency.setClassifier(text(item, "classifier"));
    if (dependency.getVersion() == null && management != null) {
      for (Dependency managed : management.getDependencies()) {
        if (managed.getManagementKey().equals(dependency.getManagementKey())) {
          dependency.setVersion(managed.getVersion());
        }
      }
    }
    return dependency;
  }

  private static String text(Xpp3Dom item, String name) {
    Xpp3Dom child = item.getChild(name);
    return child == null ? null : child.getValue();
  }

  private List<Object> flatten(DependencyNode parent, List<Object> found) {
    for (DependencyNode node : parent.getChildren()) {
      Artifact artifact = node.getArtifact();
      if (Boolean.parseBoolean(artifact.getProperty("constitutesBuildPath", "false"))) {
        found.add(
            Json.object(
                "group", artifact.getGroupId(),
                "artifact", artifact.getArtifactId(),
                "version", artifact.getBaseVersion(),
                "classifier", artifact.getClassifier(),
                "scope", node.getDependency().getScope(),
                "file", isSibling(artifact) ? null : artifact.getFile()));
      }
      flatten(node, found);
    }
    return found;
  }

  private boolean isSibling(Artifact artifact) {
    return artifact != null
        && reactor.contains(
            artifact.getGroupId()
                + ":"
                + artifact.getArtifactId()
                + ":"
                + artifact.getBaseVersion());
  }
}
