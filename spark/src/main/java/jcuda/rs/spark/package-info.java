/**
 * GPUs in Apache Spark. {@link GpuTask} gives a task its GPU, {@link Batches} turns a DataFrame's
 * columns into tensors and back, and a {@link Gang} is a stage whose tasks share a communicator.
 * {@link GpuPlugin} finds the GPUs, and replaces an executor that has lost one.
 */
package jcuda.rs.spark;
