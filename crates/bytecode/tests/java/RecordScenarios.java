public class RecordScenarios {
  record Point(int y, int x) {}

  static void point() {
    new Point(1, 2).equals(new Point(3, 4)); // watch point
  }
}
