package jcudars.modern;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.Backend;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/** A {@link ChildTest} on a GPU, with the classes that have the newer calls. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(on = Backend.GPU, classes = Classes.OWN, timeoutSeconds = 120)
@interface OnGpu {}
