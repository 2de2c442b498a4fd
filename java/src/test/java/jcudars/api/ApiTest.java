package jcudars.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.ChildTest;
import jcudars.harness.Classes;

/** A {@link ChildTest} with our own classes, and a cache in the child's fresh folder. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(
    classes = Classes.OWN,
    allJdks = false,
    jvmOptions = "-Djcuda.cache.dir=cache",
    timeoutSeconds = 120)
@interface ApiTest {}
