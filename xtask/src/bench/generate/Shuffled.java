import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.notification.Failure;

/** Runs a test class in the order that a seed gives, and prints a line for each failure. */
public final class Shuffled {
  public static void main(String[] arguments) throws Exception {
    Random random = new Random(Long.parseLong(arguments[1]));
    Map<Description, Integer> places = new HashMap<>();
    Request request =
        Request.aClass(Class.forName(arguments[0]))
            .sortWith(
                (a, b) ->
                    Integer.compare(
                        places.computeIfAbsent(a, test -> random.nextInt()),
                        places.computeIfAbsent(b, test -> random.nextInt())));
    Result result = new JUnitCore().run(request);
    for (Failure failure : result.getFailures()) {
      System.out.println("\nFAILED " + failure);
    }
    System.exit(0);
  }
}
