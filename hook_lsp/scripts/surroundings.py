"""What a reader may ask about the place where a program runs."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hook_lsp.base.frozen import frozen


@frozen
class Start:
    """How a program is started. With its text and the files that it loads, this settles what it does."""

    path: Path | None = None
    """None for a program that is given as text."""
    interpreter: str = ""
    """Such as `bash`, `node` or `bun`."""
    cwd: Path | None = None
    variables: tuple[tuple[str, str], ...] = ()
    """The environment variables whose values are known."""
    options: tuple[str, ...] = ()
    """The interpreter's own, from the command line or the `#!` line."""
    arguments: tuple[str, ...] | None = None
    """The program's own, with a `HOLE` for each part that is not known. None if even their number is not."""


@dataclass
class Surroundings:
    """Keeps each answer, so that a reading can be reused until one of them changes."""

    start: Start = field(default_factory=Start)
    read_text: Callable[[Path], str | None] = lambda _path: None
    check_exists: Callable[[Path], bool] = lambda _path: False
    texts: dict[Path, str | None] = field(default_factory=dict)
    present: dict[Path, bool] = field(default_factory=dict)

    @property
    def variables(self) -> Mapping[str, str]:
        return dict(self.start.variables)

    def text(self, path: Path) -> str | None:
        """None unless it is a text file within the limit."""
        if path not in self.texts:
            self.texts[path] = self.read_text(path)
        return self.texts[path]

    def exists(self, path: Path) -> bool:
        if path not in self.present:
            self.present[path] = self.check_exists(path)
        return self.present[path]

    def followed(self, path: Path) -> Path:
        """Where an interpreter looks for a script's neighbours: beside the file that a link leads to."""
        return Path(os.path.realpath(path)) if os.path.islink(path) else path

    def agrees_with(self, earlier: "Surroundings") -> bool:
        return all(self.text(path) == text for path, text in earlier.texts.items()) and all(
            self.exists(path) == found for path, found in earlier.present.items()
        )
