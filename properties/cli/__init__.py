"""The `pacspec` command: a thin front over the functions that `properties` exports."""

from properties.cli.app import main

__all__ = ["main"]
