package mendel.compiler;

import java.util.Locale;
import java.util.Map;
import mendel.common.Message;

/** Describes compile-time constants in the form that run-time values have. */
final class Constants {
  private Constants() {}

  static Map<String, Object> describe(Object value) {
    if (value == null) {
      return Message.of("kind", "null");
    }
    if (value instanceof String) {
      return Message.of("kind", "string", "text", value);
    }
    if (value instanceof Character) {
      return Message.of("kind", "char", "value", (int) (Character) value);
    }
    String kind =
        value instanceof Integer
            ? "int"
            : value.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    return value instanceof Float || value instanceof Double
        ? Message.of("kind", kind, "text", value.toString())
        : Message.of("kind", kind, "value", value);
  }
}
