"""Runs Apache SystemDS, unchanged, on jcuda-rs.jar."""
