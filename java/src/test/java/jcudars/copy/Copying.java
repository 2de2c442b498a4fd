package jcudars.copy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.ChildTest;

/** A child on one JDK, with time for many megabytes on a busy machine. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(allJdks = false, timeoutSeconds = 120)
@interface Copying {}
