/**
 * From a source to code that the driver loads, and the types of its kernels. No part of the API.
 */
package jcuda.rs.internal.compile;
