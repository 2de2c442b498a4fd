/** Makes the memory of arrays, and takes it back once nothing uses it. It is no part of the API. */
package jcuda.rs.internal.memory;
