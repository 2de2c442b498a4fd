"""The benchmark, which `python3 -m tools.bench` runs."""
