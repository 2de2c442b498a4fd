package jcudars.jar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import jcuda.NativePointerObject;
import jcudars.harness.Api;
import jcudars.harness.Child;
import jcudars.harness.Classes;
import jcudars.harness.Platform;
import org.junit.jupiter.api.Test;

/** Our classes have all that the published ones have, so a compiled program links as before. */
class PublishedApiTest {
  /** Each was a count of the other constants, and a newer constant now has its value. */
  private static final String OUTDATED_COUNTS =
      ".* stringFor\\(.*\\) = \\w*(_MAX|Max|_COUNTS|_NUM_\\w+)";

  /** Each starts a fact in which we differ on purpose, and which no program links to. */
  private static final List<String> CHANGED =
      List.of(
          // The published class has no name for these values, or the name of another.
          "jcuda.driver.CUjit_option stringFor(15) = INVALID",
          "jcuda.driver.CUjit_option stringFor(16) = INVALID",
          "jcuda.driver.CUstreamBatchMemOpType stringFor(4) = INVALID",
          "jcuda.driver.CUstreamBatchMemOpType stringFor(5) = INVALID",
          "jcuda.driver.CUstreamBatchMemOpType stringFor(6) = INVALID",
          "jcuda.runtime.cudaDeviceAttr stringFor(122) = INVALID",
          "jcuda.runtime.cudaDeviceAttr stringFor(123) = INVALID",
          "jcuda.runtime.cudaDeviceAttr stringFor(124) = INVALID",
          "jcuda.jcublas.cublasGemmAlgo stringFor(115) = INVALID",
          "jcuda.jcurand.curandRngType stringFor(161) = INVALID",
          "jcuda.driver.CUdevice_attribute stringFor(35) = CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID",
          // Ours give an unknown value as all the other classes do.
          "jcuda.driver.CUoccupancy_flags stringFor(536870912)",
          "jcuda.jcurand.curandDirectionVectorSet stringFor(536870912)",
          "jcuda.jcurand.curandRngType stringFor(536870912)",
          "jcuda.jcurand.curandStatus stringFor(536870912)",
          // Its base class holds whether the plan has been destroyed.
          "jcuda.jcufft.cufftHandle public class jcuda.jcufft.cufftHandle extends");

  @Test
  void everyPublishedMemberAndConstantStays() {
    Set<String> published = factsOf(Classes.PUBLISHED);
    Set<String> ours = factsOf(Classes.OWN);
    assertTrue(published.contains("jcuda.driver.CUresult stringFor(2) = CUDA_ERROR_OUT_OF_MEMORY"));
    assertTrue(published.contains("jcuda.driver.JCudaDriver CUDA_VERSION = 12000"));
    assertTrue(ours.size() > published.size());

    assertTrue(published.contains("jcuda.jcudnn.JCudnn CUDNN_DIM_MAX = 8"));

    published.removeAll(ours);
    published.removeIf(
        fact ->
            ours.contains(fact.replace("static final int jcuda", "static int jcuda"))
                && fact.endsWith(")"));
    published.removeIf(fact -> CHANGED.stream().anyMatch(fact::startsWith));
    published.removeIf(fact -> fact.matches(OUTDATED_COUNTS));
    assertEquals("", String.join("\n", published));
  }

  private static Set<String> factsOf(Classes classes) {
    Stream<String> jars = Api.published().stream().map(api -> Platform.spell(api.jar())).distinct();
    Child child = Child.main(Facts.class, jars.toArray(String[]::new)).classes(classes);
    return new TreeSet<>(child.checker(false).run().assertPassed().lines());
  }

  /** Prints what a program can learn of each class that a jar names, without calling CUDA. */
  static final class Facts {
    private static final StringBuilder OUT = new StringBuilder();

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
      // BufferUtils is the one class that is not public.
      for (String path : args) {
        try (ZipFile jar = new ZipFile(path)) {
          for (String file : jar.stream().map(ZipEntry::getName).toList()) {
            if (file.matches("[\\w/]+(\\$\\w+Type)?\\.class")
                && !file.endsWith("/BufferUtils.class")) {
              describe(Class.forName(file.replace(".class", "").replace('/', '.')));
            }
          }
        }
      }
      System.out.print(OUT);
    }

    private static void describe(Class<?> type) throws ReflectiveOperationException {
      say(type, type.toGenericString() + " extends " + type.getSuperclass());
      Stream.of(type.getInterfaces()).forEach(each -> say(type, "implements " + each));
      Stream.<Member[]>of(
              type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
          .flatMap(Stream::of)
          .filter(Facts::isBoundTo)
          .forEach(member -> say(type, member.toString().replace("native ", "")));
      Object fresh = type.isInterface() ? null : freshInstance(type);
      for (Field field : type.getFields()) {
        if (fresh != null || Modifier.isStatic(field.getModifiers())) {
          Object value = field.get(fresh);
          say(type, field.getName() + " = " + shown(value));
          if (value instanceof Integer constant && Modifier.isStatic(field.getModifiers())) {
            sayNames(type, List.of(constant, 1 << 29));
          }
        }
      }
    }

    private static boolean isBoundTo(Member member) {
      return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    private static Object freshInstance(Class<?> type) throws ReflectiveOperationException {
      for (Constructor<?> constructor : type.getConstructors()) {
        if (constructor.getParameterCount() == 0 && !Modifier.isAbstract(type.getModifiers())) {
          return constructor.newInstance();
        }
      }
      return null;
    }

    private static void sayNames(Class<?> type, List<Integer> values)
        throws ReflectiveOperationException {
      for (Method method : type.getMethods()) {
        if (method.getName().equals("stringFor")) {
          for (int value : values) {
            say(type, "stringFor(" + value + ") = " + method.invoke(null, value));
          }
        }
      }
    }

    /** A struct's own fields are told with its class. */
    private static String shown(Object value) {
      if (value == null || value instanceof Number || value instanceof NativePointerObject) {
        // Some published handles show their value in decimal.
        return String.valueOf(value).replace("=0x", "=");
      }
      return value.getClass().isArray()
          ? Arrays.deepToString(new Object[] {value})
          : value.getClass().getName();
    }

    private static void say(Class<?> type, String fact) {
      OUT.append(type.getName()).append(' ').append(fact).append('\n');
    }
  }
}
