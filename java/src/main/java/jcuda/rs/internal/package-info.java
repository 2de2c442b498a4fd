/** What the classes of JCuda's own packages share in jcuda-rs.jar. It is no part of the API. */
package jcuda.rs.internal;
