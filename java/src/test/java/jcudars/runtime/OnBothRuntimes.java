package jcudars.runtime;

import static jcudars.harness.Backend.GPU;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.ChildTest;

/** A test of real work through the runtime API, on both of its major versions. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(
    on = GPU,
    runtimes = {12, 13},
    timeoutSeconds = 60)
@interface OnBothRuntimes {}
