/** Exchanges of arrays and tensors between GPUs, through NCCL. Start at {@link Communicator}. */
package jcuda.rs.collective;
