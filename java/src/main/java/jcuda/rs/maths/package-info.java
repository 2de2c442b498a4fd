/**
 * Array operations on the GPU, with NumPy's results. Start with {@link jcuda.rs.maths.Ops}, whose
 * methods take and return {@link jcuda.rs.maths.Tensor}s.
 */
package jcuda.rs.maths;
