package jcudars.coverage;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jcudars.harness.Testbed;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Notes which test classes this run has selected. It is a condition, registered for all tests, so
 * that it also sees the classes that another condition then disables.
 */
public final class Selection implements ExecutionCondition {
  private static final Set<Class<?>> SELECTED = ConcurrentHashMap.newKeySet();

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    context.getTestClass().ifPresent(SELECTED::add);
    return ConditionEvaluationResult.enabled("Only taking note");
  }

  /** The classes of the default suite that this run has not reached. Tagged ones are optional. */
  static List<Class<?>> leftOut() {
    return ReflectionSupport.findAllClassesInClasspathRoot(
        Testbed.locationOf(Selection.class).toUri(),
        type -> !SELECTED.contains(type) && isInDefaultSuite(type),
        name -> name.endsWith("Test"));
  }

  private static boolean isInDefaultSuite(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && AnnotationSupport.findRepeatableAnnotations(type, Tag.class).isEmpty()
        && AnnotationSupport.findAnnotatedMethods(
                type, Testable.class, HierarchyTraversalMode.TOP_DOWN)
            .stream()
            .anyMatch(
                test -> AnnotationSupport.findRepeatableAnnotations(test, Tag.class).isEmpty());
  }
}
