"""The scripts. Run them from the repository's root, as in `python3 -m tools.build.natives`."""
