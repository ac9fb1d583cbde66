package mendel.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** How the objects of each class are read. Only the fields that Mendel has listed are. */
final class Layouts {
  /** Name, number, whether that number means the same on both sides, and the fields. */
  private final List<String[]> rows = new ArrayList<>();

  private final Map<String, String[]> rowsByName = new HashMap<>();
  private final ClassValue<Layout> layouts =
      new ClassValue<Layout>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return new Layout(type, rowsByName.get(type.getName()));
        }
      };

  private final Layout[] statics;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  Layouts(List<String> classes) {
    for (String line : classes) {
      String[] row = line.split(";");
      rows.add(row);
      rowsByName.putIfAbsent(row[0], row);
    }
    statics = new Layout[rows.size()];
  }

  Layout of(Class<?> type) {
    return layouts.get(type);
  }

  int fieldCount(int owner) {
    return rows.get(owner).length - Layout.FIRST_FIELD;
  }

  /** Of a class whose method is running, so that reading them initializes nothing. */
  Field[] staticFields(int row) {
    try {
      if (statics[row] == null) {
        statics[row] = new Layout(Class.forName(rows.get(row)[0], false, loader), rows.get(row));
      }
      return statics[row].fields;
    } catch (ClassNotFoundException | LinkageError loadedElsewhere) {
      return new Field[fieldCount(row)];
    }
  }

  /** The layout of the class in row {@code owner}, which the receiver extends; or else null. */
  Layout declaring(Object receiver, int owner) {
    Layout layout = of(receiver.getClass());
    while (layout.row != rows.get(owner) && layout.type.getSuperclass() != null) {
      layout = of(layout.type.getSuperclass());
    }
    return layout.row == rows.get(owner) ? layout : null;
  }

  static final class Layout {
    static final int FIRST_FIELD = 3;
    private static final Pattern GENERATED = Pattern.compile("\\$(\\$|Proxy|Mockito|ByteBuddy)");

    final Class<?> type;
    final String[] row;
    final boolean isWatched;
    final int number;
    final boolean isShared;

    /** Null where a field cannot be read. Those that both sides have come first. */
    final Field[] fields;

    final int sharedFields;

    /** How many of those hold objects. */
    final int references;

    final Containers.Kind container;
    final boolean isPrintable;

    /** Lambdas, proxies and the JDK's inner workings, whose names a refactoring may change. */
    final boolean isNameless;

    /** Whether it is an exception whose message is only a field. */
    final boolean hasPlainMessage;

    Layout(Class<?> type, String[] row) {
      this.type = type;
      this.row = row;
      isWatched = row != null;
      number = isWatched ? Integer.parseInt(row[1]) : 0;
      isShared = isWatched && row[2].equals("shared");
      fields = new Field[isWatched ? row.length - FIRST_FIELD : 0];
      int shared = 0;
      int objects = 0;
      for (int i = 0; i < fields.length; i++) {
        String[] ownerAndName = row[FIRST_FIELD + i].split("/");
        fields[i] = find(type, ownerAndName[0], ownerAndName[1]);
        if (ownerAndName.length == 2) {
          shared++;
          objects += fields[i] == null || fields[i].getType().isPrimitive() ? 0 : 1;
        }
      }
      sharedFields = shared;
      references = objects;
      container = Containers.kindOf(type);
      isPrintable = Containers.isPrintable(type);
      isNameless =
          !isPrintable
              && (!Modifier.isPublic(type.getModifiers())
                  || type.isSynthetic()
                  || GENERATED.matcher(type.getName()).find());
      hasPlainMessage = Throwable.class.isAssignableFrom(type) && inheritsMessage(type);
    }

    private static boolean inheritsMessage(Class<?> type) {
      try {
        return type.getMethod("getMessage").getDeclaringClass() == Throwable.class;
      } catch (ReflectiveOperationException | LinkageError unknown) {
        return false;
      }
    }

    private static Field find(Class<?> type, String owner, String name) {
      try {
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
          if (level.getName().equals(owner)) {
            Field field = level.getDeclaredField(name);
            field.setAccessible(true);
            return field;
          }
        }
        return null;
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
        return null;
      }
    }
  }
}
