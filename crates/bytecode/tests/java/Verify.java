import java.nio.file.Files;
import java.nio.file.Paths;

/** Links each listed class, which makes the JVM verify it, and prints those that fail. */
public class Verify {
  public static void main(String[] args) throws Exception {
    for (String name : Files.readAllLines(Paths.get(args[0]))) {
      try {
        Class.forName(name, false, Verify.class.getClassLoader()).getDeclaredConstructors();
      } catch (LinkageError error) {
        System.out.println(name + " " + error.toString().replaceAll("\\s+", " "));
      }
    }
  }
}
