"""The handler types that only an agent can run, as the hosts that have them name them."""

from typing import Literal

EvaluatedType = Literal["prompt", "agent", "mcp_tool"]
