"""The run folder: writing it safely, knowing what it holds, and reading older formats."""
