package jcudars.copy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import jcudars.harness.ChildTest;

/** A child on each JDK, with the collector that programs get. Its time limit is the watchdog. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ChildTest(
    jvmOptions = {Hazard.G1, Hazard.NO_CHECKER},
    timeoutSeconds = Hazard.WATCHDOG)
@interface Hazard {
  String G1 = "-XX:+UseG1GC";
  String NO_CHECKER = "-XX:-CheckJNICalls";
  int WATCHDOG = 90;
}
