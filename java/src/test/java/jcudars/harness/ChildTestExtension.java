package jcudars.harness;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns a {@link ChildTest} into one test for each combination that it asks for. */
final class ChildTestExtension implements TestTemplateInvocationContextProvider {
  private static final int ANY = 0;

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), ChildTest.class);
  }

  @Override
  public boolean mayReturnZeroTestTemplateInvocationContexts(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    ChildTest test =
        AnnotationSupport.findAnnotation(context.getTestMethod(), ChildTest.class).orElseThrow();
    List<Jdk> jdks = test.allJdks() ? Jdk.all() : List.of(Jdk.first());
    List<TestTemplateInvocationContext> runs = new ArrayList<>();
    for (Backend backend : Arrays.stream(test.on()).filter(Backend::isSelected).toList()) {
      for (int runtime : test.runtimes()) {
        for (int nvrtc : orAny(test.nvrtc())) {
          for (int maths : orAny(test.maths())) {
            for (Classes classes : test.classes()) {
              jdks.forEach(
                  jdk -> runs.add(new Run(test, backend, runtime, nvrtc, maths, classes, jdk)));
            }
          }
        }
      }
    }
    return runs.stream();
  }

  private static int[] orAny(int[] versions) {
    return versions.length == 0 ? new int[] {ANY} : versions;
  }

  private record Run(
      ChildTest test, Backend backend, int runtime, int nvrtc, int maths, Classes classes, Jdk jdk)
      implements TestTemplateInvocationContext, InvocationInterceptor {
    @Override
    public String getDisplayName(int index) {
      String compiler = nvrtc == ANY ? "" : ", NVRTC " + nvrtc;
      String libraries = maths == ANY ? "" : ", maths " + maths;
      String published = classes == Classes.PUBLISHED ? ", published classes" : "";
      return backend + ", runtime " + runtime + compiler + libraries + published + ", " + jdk;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void interceptTestTemplateMethod(
        Invocation<Void> inRunner,
        ReflectiveInvocationContext<Method> call,
        ExtensionContext context) {
      inRunner.skip();
      Child child =
          Child.method(context.getRequiredTestClass(), call.getExecutable().getName())
              .on(backend, runtime)
              .classes(classes)
              .jdk(jdk)
              .options(test.jvmOptions())
              .timeoutSeconds(test.timeoutSeconds())
              .checksValues(test.checksValues());
      if (nvrtc != ANY) {
        child.nvrtc(nvrtc);
      }
      if (maths != ANY) {
        child.maths(maths);
      }
      for (String variable : test.environment()) {
        String[] nameAndValue = variable.split("=", 2);
        child.environment(nameAndValue[0], nameAndValue[1]);
      }
      child.run().assertPassed();
    }

    @Override
    public void interceptBeforeEachMethod(
        Invocation<Void> inRunner,
        ReflectiveInvocationContext<Method> call,
        ExtensionContext context) {
      inRunner.skip();
    }

    @Override
    public void interceptAfterEachMethod(
        Invocation<Void> inRunner,
        ReflectiveInvocationContext<Method> call,
        ExtensionContext context) {
      inRunner.skip();
    }
  }
}
