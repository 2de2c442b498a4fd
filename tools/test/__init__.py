"""Builds what the tests need, and runs them on other machines and platforms."""
