package mendel.compiler;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** The table of the symbols that one file mentions, and the names of its types. */
final class Symbols {
  private static final int NONE = -1;

  private static final String STRING = "\"(?:\\\\.|[^\"\\\\])*\"";
  private static final String ANNOTATIONS =
      "(?:@[\\w.$]+(?:\\((?:" + STRING + "|[^\")])*\\))?[ ,]?)+";

  /** Type annotations, and the number of a captured wildcard, which differs between runs. */
  private static final Pattern NOISE =
      Pattern.compile(" " + ANNOTATIONS + "(?=\\[)|" + ANNOTATIONS + "|(?<=capture)#\\d+");

  final List<Map<String, Object>> described = new ArrayList<>();
  private final Map<Element, Integer> indexes = new IdentityHashMap<>();
  private final Map<TypeMirror, String> printed = new IdentityHashMap<>();
  private final Elements elements;
  private final Types types;

  Symbols(Elements elements, Types types) {
    this.elements = elements;
    this.types = types;
  }

  /** The type of a value as javac prints it, or null if it is not known. */
  String print(TypeMirror type) {
    if (type == null) {
      return null;
    }
    switch (type.getKind()) {
      case ERROR:
      case EXECUTABLE:
      case PACKAGE:
      case NONE:
      case OTHER:
        return null;
      default:
        return printed.computeIfAbsent(type, Symbols::withoutNoise);
    }
  }

  private static String withoutNoise(TypeMirror type) {
    String text = type.toString();
    return text.contains("@") || text.contains("#") ? NOISE.matcher(text).replaceAll("") : text;
  }

  int indexOf(Element element) {
    return element == null ? NONE : indexes.computeIfAbsent(element, this::add);
  }

  /** Like {@link #indexOf}, and notes what a method overrides. */
  int declare(Element element) {
    int index = indexOf(element);
    TypeElement owner = classAround(element);
    boolean isClass = element instanceof TypeElement;
    // In a class that javac gave up on, a declaration has no symbol or a stand-in.
    if (index == NONE || owner == null || !(isClass || element instanceof ExecutableElement)) {
      return NONE;
    }
    List<String> names = new ArrayList<>();
    for (TypeElement supertype : supertypes(owner, new LinkedHashSet<>())) {
      if (!isClass && overridesIn(supertype, (ExecutableElement) element, owner)) {
        names.add(binaryName(supertype));
      }
    }
    described.get(index).put("overrides", names);
    return index;
  }

  private int add(Element element) {
    try {
      if (element instanceof TypeElement && element.asType().getKind() == TypeKind.ERROR) {
        return NONE;
      }
      described.add(describe(element));
      return described.size() - 1;
    } catch (RuntimeException unresolved) {
      // javac's stand-ins for missing and ambiguous symbols cannot answer every question.
      return NONE;
    }
  }

  private Map<String, Object> describe(Element element) {
    List<String> modifiers = new ArrayList<>();
    for (Modifier modifier : element.getModifiers()) {
      modifiers.add(modifier.toString());
    }
    List<String> parameters = new ArrayList<>();
    TypeElement owner = classAround(element);
    Map<String, Object> symbol = new LinkedHashMap<>();
    symbol.put("kind", element.getKind().name());
    symbol.put("name", element.getSimpleName().toString());
    symbol.put("class", owner == null ? "" : binaryName(owner));
    symbol.put("modifiers", modifiers);
    symbol.put("parameters", parameters);
    symbol.put("is_varargs", false);
    symbol.put("overrides", new ArrayList<>());
    List<String> supertypes = new ArrayList<>();
    if (element instanceof TypeElement) {
      supertypes(owner, new LinkedHashSet<>()).forEach(type -> supertypes.add(binaryName(type)));
    }
    symbol.put("supertypes", supertypes);
    if (element instanceof ExecutableElement) {
      ExecutableElement method = (ExecutableElement) element;
      for (VariableElement parameter : method.getParameters()) {
        parameters.add(erased(parameter.asType()));
      }
      symbol.put("is_varargs", method.isVarArgs());
      symbol.put("erased_type", erased(method.getReturnType()));
    } else if (element instanceof VariableElement) {
      Object constant = ((VariableElement) element).getConstantValue();
      symbol.put("constant", constant == null ? null : Constants.describe(constant));
      symbol.put("erased_type", erased(element.asType()));
    }
    return symbol;
  }

  private Set<TypeElement> supertypes(TypeElement type, Set<TypeElement> found) {
    List<TypeMirror> direct = new ArrayList<>(type.getInterfaces());
    direct.add(0, type.getSuperclass());
    for (TypeMirror supertype : direct) {
      if (supertype.getKind() == TypeKind.DECLARED && found.add(classOf(supertype))) {
        supertypes(classOf(supertype), found);
      }
    }
    return found;
  }

  private boolean overridesIn(TypeElement supertype, ExecutableElement method, TypeElement owner) {
    for (Element member : supertype.getEnclosedElements()) {
      if (member instanceof ExecutableElement
          && member.getSimpleName().equals(method.getSimpleName())
          && elements.overrides(method, (ExecutableElement) member, owner)) {
        return true;
      }
    }
    return false;
  }

  private String erased(TypeMirror type) {
    switch (type.getKind()) {
      case ARRAY:
        return erased(((ArrayType) type).getComponentType()) + "[]";
      case DECLARED:
        return binaryName(classOf(type));
      case TYPEVAR:
      case INTERSECTION:
      case UNION:
        TypeMirror bound = types.erasure(type);
        return bound.getKind() == type.getKind() ? withoutNoise(bound) : erased(bound);
      default:
        return withoutNoise(type);
    }
  }

  private String binaryName(TypeElement type) {
    return elements.getBinaryName(type).toString();
  }

  private static TypeElement classOf(TypeMirror declared) {
    return (TypeElement) ((DeclaredType) declared).asElement();
  }

  private static TypeElement classAround(Element element) {
    while (element != null && !(element instanceof TypeElement)) {
      element = element.getEnclosingElement();
    }
    return (TypeElement) element;
  }
}
