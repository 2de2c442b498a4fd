/**
 * Unpacks and loads native libraries for {@link jcuda.LibUtils}. Not an API.
 *
 * <p>This code runs at every start of a program, so it has no lambdas and computes no cryptographic
 * hash for the jar's own libraries: a cold JVM is slow to set up either.
 *
 * <p>It reads and writes through java.io. On Java 8 the streams of java.nio.file are channels,
 * which an interrupt closes, and a class that failed to load once stays unusable.
 */
package jcuda.rs.internal.loader;
