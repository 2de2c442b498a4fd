"""Fetches what the build needs, builds the natives, checks them and packs them."""
