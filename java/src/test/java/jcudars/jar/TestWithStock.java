package jcudars.jar;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A test that needs stock's natives, which the testbed has for one platform only. */
@Test
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Retention(RetentionPolicy.RUNTIME)
@interface TestWithStock {}
