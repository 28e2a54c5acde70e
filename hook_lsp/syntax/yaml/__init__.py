"""YAML frontmatter as the same tree as JSON."""
