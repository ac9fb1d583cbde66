//! What is shown beside a changed expectation or a changed method.

use crate::sandbox::{MAIN, Sandbox, TEST};

#[test]
fn a_broken_contract_is_warned_of_until_the_documentation_speaks_of_it() {
    let sandbox = Sandbox::shop().committed();
    sandbox.edit(MAIN, "return 21;", "return -1;");
    let shown = sandbox.run("repair").exits(1).stdout;
    assert!(shown.contains("total(): result was 21, now -1"), "{shown}");
    assert!(
        shown.contains("Was this meant? Cart.total() now returns a negative number"),
        "{shown}"
    );

    sandbox.edit(MAIN, "  public int total", "  /** -1 while it is empty. */\n  public int total");
    let group = &sandbox.run("repair --format json").exits(1).json()["groups"][0];
    assert_eq!(group["behaviour"][0]["now"], "-1");
    assert_eq!(group["warnings"], serde_json::json!([]));
    assert!(!sandbox.run("repair --no-behaviour").stdout.contains("Behaviour:"));
}

#[test]
fn a_repair_is_tried_under_small_faults_on_request() {
    let sandbox = Sandbox::shop();
    sandbox.edit(MAIN, "return 21;", "int unit = 7;\n    return unit * 3;");
    let sandbox = sandbox.committed();
    sandbox.edit(MAIN, "unit = 7", "unit = 8");
    let faults =
        &sandbox.run("repair --faults --format json").exits(1).json()["tests"][0]["faults"];
    assert_eq!(
        *faults,
        serde_json::json!({"tried": 2, "caught_before": 2, "still_caught": 2, "lost": null})
    );
}

#[test]
fn an_input_comes_from_a_test_resource_and_shows_inside_the_result() {
    let sandbox = Sandbox::shop();
    let order = "src/main/java/shop/Order.java";
    sandbox.write(
        order,
        r#"package shop;
import java.io.*;
import java.util.*;
public class Order {
  public static class Line { String note; public String getNote() { return note; } }
  private final List<Line> lines = new ArrayList<>();
  private static String noteOf(String text) { return text.trim(); }
  public List<Line> getLines() { return lines; }
  public static Order read(InputStream in) throws IOException {
    BufferedReader reader = new BufferedReader(new InputStreamReader(in, "UTF-8"));
    Order order = new Order();
    if (String.valueOf(reader.readLine()).hashCode() == 1234304940) {
      for (String text; (text = reader.readLine()) != null; ) {
        Line line = new Line();
        line.note = noteOf(text);
        order.lines.add(line);
      }
    }
    return order;
  }
}
"#,
    );
    sandbox.write("src/test/resources/order.txt", "order_id\n two pears\n");
    sandbox.write(
        "src/test/java/shop/OrderTest.java",
        r#"package shop;
public class OrderTest {
  @org.junit.Test public void reads() throws Exception {
    org.junit.Assert.assertEquals(1, Order.read(getClass().getResourceAsStream("/order.txt")).getLines().size());
  }
}
"#,
    );
    let sandbox = sandbox.committed();
    sandbox.edit(order, "text.trim()", "text");
    let report = sandbox.run("review --generate --format json").json();
    let findings = report["findings"].as_array().unwrap();
    let input = findings.iter().find(|it| it["kind"] == "differing-input").expect("an input");
    let code = input["code"].to_string();
    assert!(
        code.contains("order_id") && code.contains(".getBytes(") && code.contains(".getNote()"),
        "{code}"
    );
}

#[test]
fn a_reversed_order_stays_strict() {
    let sandbox = Sandbox::shop();
    sandbox.edit(MAIN, "  public int total", "  public int compareTo(String other) { return \"b\".compareTo(other); }\n  public int total");
    sandbox.edit(
        TEST,
        "assertEquals(21, new Cart().total())",
        "org.junit.Assert.assertTrue(new Cart().compareTo(\"a\") > 0)",
    );
    let sandbox = sandbox.committed();
    sandbox.edit(MAIN, "\"b\".compareTo(other)", "other.compareTo(\"b\")");
    sandbox.run("repair --apply --no-behaviour").exits(0);
    assert!(sandbox.read(TEST).contains("compareTo(\"a\") < 0)"), "{}", sandbox.read(TEST));
}
