"""Writes the Java classes of jcuda-rs.jar that follow from the rows and from NVIDIA's headers.

A published class is replaced only if ours has more. What it had is read from the published jar.
"""
