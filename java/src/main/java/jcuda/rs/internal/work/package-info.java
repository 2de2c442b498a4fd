/**
 * Keeps work in the order in which the program asked for it. It is no part of the API.
 *
 * <p>Each piece of work is a {@link jcuda.rs.internal.work.Step}. It looks in the history of each
 * array for earlier steps that it conflicts with, and makes its stream wait for those.
 */
package jcuda.rs.internal.work;
