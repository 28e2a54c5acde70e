"""The real server, which logs each text that it loads, and holds one with HOLD in it until `go` exists."""

import json
import sys
import time
from pathlib import Path

from hook_lsp.checks import workspace
from hook_lsp.cli import main
from hook_lsp.config.loader import load
from hook_lsp.lsp import documents


def watched_load(source, text):
    with (Path.home() / "loaded").open("a") as log:
        print(json.dumps(text), file=log)
    while "HOLD" in text and not (Path.home() / "go").exists():
        time.sleep(0.01)
    return load(source, text)


documents.load = workspace.load = watched_load
sys.exit(main())
