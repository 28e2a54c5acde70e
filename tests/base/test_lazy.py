import importlib
import pkgutil
import re

import pytest

import hook_lsp
from hook_lsp.base.lazy import Regex


def test_a_regex_is_compiled_at_its_first_use():
    broken = Regex("(")
    assert Regex("a+", re.IGNORECASE).sub("-", "bAab") == "b-b"
    with pytest.raises(re.error):
        broken.search("")


def test_every_modules_regexes_compile():
    names = [each.name for each in pkgutil.walk_packages(hook_lsp.__path__, "hook_lsp.")]
    modules = [importlib.import_module(each) for each in names if not each.endswith("__main__")]
    found = [value for each in modules for value in vars(each).values() if isinstance(value, Regex)]
    assert found
    assert all(each.compiled.pattern == each.pattern for each in found)
