"""A language server and runtime for the hooks of coding agents.

The names in `__all__` are the public Python surface. Every submodule is internal.
"""

__all__ = ["__version__"]
__version__ = "0.1.0"
