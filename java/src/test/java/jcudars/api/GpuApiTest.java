package jcudars.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/** An {@link ApiTest} whose kernels only a GPU can run. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(
    on = Backend.GPU,
    classes = Classes.OWN,
    jvmOptions = "-Djcuda.cache.dir=cache",
    timeoutSeconds = 120)
@interface GpuApiTest {}
