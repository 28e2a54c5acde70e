"""`make bench`: each figure beside its peer or floor, from one run. docs/performance.md has the method."""
