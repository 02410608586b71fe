"""A whole installation in one file. docs/recovery.md describes the format."""
