from hook_lsp.checks.folder_options import inherited
from hook_lsp.checks.options import options_for


def test_a_walk_reads_options_only_where_they_may_differ(box):
    box.write("project/.hook-lsp.toml", 'tools = ["Outer"]\n')
    box.write("project/a/b/.hook-lsp.toml", 'tools = ["Inner"]\n')
    box.write("project/a/b/c/own/.git/HEAD", "")
    names = ["", "a", "a/b", "a/b/c", "a/b/c/own", "a/b/c/own/d", "top", "top/e"]
    paths, read = [box.project / name / "file.json" for name in names], []
    options_of = inherited(lambda path: read.append(path) or options_for(path), [box.project / "top"])
    assert [options_of(path) for path in paths * 2] == [options_for(path) for path in paths * 2]
    assert read == [box.project / name / "file.json" for name in ("", "a/b", "a/b/c/own", "top")]
