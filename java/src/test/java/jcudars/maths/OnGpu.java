package jcudars.maths;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;

/** A {@link ChildTest} that computes, with the maths libraries that the natives find. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(on = Backend.GPU, timeoutSeconds = 180)
@interface OnGpu {}
