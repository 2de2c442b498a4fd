/**
 * The plain layer, under both JCuda's classes and the Java API. Each library has a generated class
 * here, whose methods return statuses and obey no switch for exceptions.
 */
package jcuda.rs.internal.calls;
