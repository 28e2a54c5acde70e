"""The allow, ask and deny rules."""

DEAD_RULE_CODES = frozenset(
    ["invalid-rule", "unknown-tool", "unconsulted-rule", "dead-pattern", "shadowed-rule"]
)
"""A finding with one of these lies within a rule that has no effect."""
