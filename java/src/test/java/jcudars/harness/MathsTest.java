package jcudars.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A {@link ChildTest} with no driver, on the real maths libraries of CUDA 12 and 13. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(
    on = Backend.NONE,
    maths = {12, 13})
public @interface MathsTest {}
