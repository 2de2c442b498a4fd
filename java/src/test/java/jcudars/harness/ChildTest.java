package jcudars.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a method without parameters in a fresh child JVM under {@code -Xcheck:jni}, once for each
 * backend, runtime, NVRTC, set of maths libraries and JDK. A crash, a hang or a JNI warning fails
 * it, and a failed assumption skips it, as does a call to a maths library that this machine lacks.
 *
 * <p>{@code @BeforeEach} and {@code @AfterEach} methods run in the child alone. Field initializers
 * run in the runner too, which has no natives, so they must not call CUDA.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(ChildTestExtension.class)
public @interface ChildTest {
  Backend[] on() default {Backend.DOUBLE, Backend.GPU};

  Classes[] classes() default Classes.OWN;

  /** Major versions of the CUDA runtime. */
  int[] runtimes() default 12;

  /** Major versions of NVRTC. By default 12, or 13 on a machine that has only that. */
  int[] nvrtc() default {};

  /** Major versions of CUDA whose real maths libraries it gets. By default the natives search. */
  int[] maths() default {};

  String[] jvmOptions() default {};

  /** Variables, each as {@code NAME=value}. */
  String[] environment() default {};

  int timeoutSeconds() default Child.TIMEOUT_SECONDS;

  boolean allJdks() default true;

  /** Whether the natives that it calls count as covered. False where it checks no values. */
  boolean checksValues() default true;
}
