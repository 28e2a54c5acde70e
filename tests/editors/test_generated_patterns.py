from tests.support import ROOT
from tools.clients import generate


def test_the_clients_know_the_hosts_as_the_tables_do():
    stale = [name for name, text in generate().items() if (ROOT / name).read_text(encoding="utf-8") != text]
    assert stale == [], "run `make schemas`"
