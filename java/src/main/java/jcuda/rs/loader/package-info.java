/**
 * Unpacks and loads native libraries for {@link jcuda.LibUtils}. Not an API.
 *
 * <p>This code runs at every start of a program, so it has no lambdas and computes no cryptographic
 * hash for the jar's own libraries: a cold JVM is slow to set up either.
 */
package jcuda.rs.loader;
