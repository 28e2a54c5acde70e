"""A line on the terminal that says how far a slow `check` has come."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE = 0.5
"""Seconds. A check that ends sooner shows nothing."""


class Progress:
    text = "Looking for hook files"

    @contextmanager
    def shown(self) -> Iterator[None]:
        with ExitStack() as display:
            timer = threading.Timer(_PATIENCE, self._draw, [display])
            timer.start()
            try:
                yield
            finally:
                timer.cancel()
                timer.join()

    def _draw(self, display: ExitStack) -> None:
        from rich.console import Console  # slow to import
        from rich.live import Live
        from rich.text import Text

        live = Live(
            console=Console(stderr=True, soft_wrap=True),
            get_renderable=lambda: Text(f"{self.text}…", no_wrap=True),
            transient=True,
            redirect_stdout=False,
        )
        display.enter_context(live)
