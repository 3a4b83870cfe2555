"""The register of headline numbers, searching it, and citations."""
