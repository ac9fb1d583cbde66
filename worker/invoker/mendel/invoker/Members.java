package mendel.invoker;

import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import mendel.common.Message;
import mendel.probe.Chance;
import mendel.probe.Coverage;
import mendel.probe.Distances;
import mendel.probe.Grants;
import mendel.probe.Probe;

/** A fresh class loader, and the classes and members that sequences name by number. */
final class Members {
  final ClassLoader loader;
  final int goals;

  /** Members in turn: a call, and the method that says whether it may be made. */
  final int[] assumptions;

  /** Whether all that can differ in another run is made to differ. */
  final boolean isElsewhere;

  private final List<String> descriptors;
  private final List<Message> names;
  private final Class<?>[] classes;
  private final AccessibleObject[] members;

  Members(Message request) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : request.texts("classpath")) {
      urls.add(new File(entry).toURI().toURL());
    }
    // Only the JDK lies above, so every other class comes from the guarded class path.
    loader =
        new URLClassLoader(
            urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent());
    Thread.currentThread().setContextClassLoader(loader);
    descriptors = request.texts("classes");
    names = request.objects("members");
    classes = new Class<?>[descriptors.size()];
    members = new AccessibleObject[names.size()];
    goals = (int) request.number("goals");
    Coverage.distances = new Distances(goals);
    isElsewhere = request.has("zone");
    Chance.reverses = isElsewhere;
    Chance.hasSharedSource = false;
    List<Long> pairs = request.numbers("assumptions");
    assumptions = pairs.stream().mapToInt(Long::intValue).toArray();
    System.clearProperty(Grants.PROPERTY);
    if (request.has("grants")) {
      System.setProperty(Grants.PROPERTY, request.text("grants"));
    }
    List<String> none = Collections.emptyList();
    Probe.watch(none, none, request.number("clock_shift_millis"));
  }

  Class<?> type(int number) {
    if (classes[number] == null) {
      classes[number] = signature("()" + descriptors.get(number)).returnType();
    }
    return classes[number];
  }

  Object array(int elementType, int length) {
    return Array.newInstance(type(elementType), length);
  }

  AccessibleObject member(int number) throws ReflectiveOperationException {
    if (members[number] == null) {
      AccessibleObject member = find(names.get(number));
      member.setAccessible(true);
      members[number] = member;
    }
    return members[number];
  }

  private AccessibleObject find(Message member) throws ReflectiveOperationException {
    Class<?> owner = Class.forName(member.text("owner"), false, loader);
    String name = member.text("name");
    if (!member.text("descriptor").startsWith("(")) {
      return owner.getDeclaredField(name);
    }
    Class<?>[] parameters = signature(member.text("descriptor")).parameterArray();
    return name.equals("<init>")
        ? owner.getDeclaredConstructor(parameters)
        : owner.getDeclaredMethod(name, parameters);
  }

  private MethodType signature(String descriptor) {
    return MethodType.fromMethodDescriptorString(descriptor, loader);
  }
}
