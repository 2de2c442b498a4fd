package jcudars.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/**
 * An {@link ApiTest} on NVRTC 12 and 13. The test driver plays one that does not tell the sizes of
 * parameters, since it knows them only for its own kernels.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(
    classes = Classes.OWN,
    nvrtc = {12, 13},
    allJdks = false,
    jvmOptions = "-Djcuda.cache.dir=cache",
    environment = "JCUDA_DOUBLE_DRIVER_VERSION=12030",
    timeoutSeconds = 240)
@interface SourceTest {}
