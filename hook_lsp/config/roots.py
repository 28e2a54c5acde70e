"""Where a host keeps the user's own files."""

import os
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.model.host import Host


def config_root(host: Host) -> Path:
    chosen = next(filter(None, map(os.environ.get, host.root_variables)), None)
    return absolute(os.path.expanduser(chosen)) if chosen else home_folder(host) / host.folder


def home_folder(host: Host) -> Path:
    moved = os.environ.get(host.home_variable) if host.home_variable else None
    return absolute(moved) if moved else Path.home()
