import os
import re
from urllib.parse import urlsplit

import pytest

from tests.support import ROOT

PAGES = [
    ROOT / "README.md",
    *ROOT.glob("docs/**/*.md"),
    *ROOT.glob("[!.]*/README.md"),
    *ROOT.glob("tests/*/*.md"),
]


def prose(page):
    return re.sub(r"^(`{3,}).*?^\1$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def leads_somewhere(page, link):
    target = page.parent / link.path if link.path else page
    return target.exists() and (not link.fragment or link.fragment in anchors(target))


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: os.path.relpath(page, ROOT))
def test_every_relative_link_leads_somewhere(page):
    links = map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))))
    assert [each.geturl() for each in links if not (each.scheme or leads_somewhere(page, each))] == []
