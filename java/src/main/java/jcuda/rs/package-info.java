/**
 * A small API for CUDA, which starts at {@link jcuda.rs.Gpu}, and helpers for programs that use
 * JCuda's own classes: {@link jcuda.rs.Addresses}, {@link jcuda.rs.NvrtcHeaders}, {@link
 * jcuda.rs.NvidiaLibraries} and {@link jcuda.rs.Natives}.
 */
package jcuda.rs;
