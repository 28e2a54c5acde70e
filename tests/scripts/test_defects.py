"""Each defect is held to a real run: the faulty program fails as it says, and its sound twin blocks."""

# A program reads best on one line.
# ruff: noqa: E501

import subprocess
import sys

import pytest

from tests.support import needs

NO_PY, NO_JS = "\nraise SystemExit(2)", "\nprocess.exit(2)"
READ = 'require("fs").readFileSync(0, "utf8")'
MODULE = {"package.json": '{"type": "module"}'}

CASES = [
    ("syntax-error", {"h.py": "if True\n    pass" + NO_PY}),
    ("syntax-error", {"h.py": "return" + NO_PY}),
    ("syntax-error", {"h.py": 'x = 1\n  print(f"{x}")' + NO_PY}),
    ("syntax-error", {"h.py": "import a" + NO_PY, "a.py": "print 'x'"}),
    ("syntax-error", {"h.js": "if (1) {" + NO_JS}),
    ("syntax-error", {"h.js": "console.log('it's')" + NO_JS}),
    ("syntax-error", {"h.js": "const a = { b: 1 c: 2 }" + NO_JS}),
    ("syntax-error", {"h.js": "const a = 1; const a = 2" + NO_JS}),
    (None, {"h.js": "const a = /[({'\"]/, b = `${a}}`; { const a = 2 }" + NO_JS}),
    ("missing-file", {"h.py": "from lib.gone import x" + NO_PY, "lib/__init__.py": ""}),
    ("missing-file", {"h.py": "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/x')\nimport hook_utils" + NO_PY}),
    (None, {"h.py": "try:\n    import lib.gone\nexcept ImportError:\n    pass" + NO_PY, "lib/__init__.py": ""}),
    ("missing-file", {"h.py": "from hook_helpers import x" + NO_PY}),
    ("missing-file", {"h.js": 'require("./gone")' + NO_JS}),
    ("missing-file", {"h.mjs": 'import "./a"' + NO_JS, "a.js": ""}),
    (None, {"h.js": 'require("./a"); require("./b"); try { require("./gone") } catch {}' + NO_JS, "a.js": "", "b.json": "1"}),
    ("wrong-module-kind", {"h.js": READ + NO_JS, **MODULE}),
    ("wrong-module-kind", {"h.js": "if (require.main === module) process.exit(2)", **MODULE}),
    ("wrong-module-kind", {"h.js": 'import "fs"; ' + READ + NO_JS}),
    ("wrong-module-kind", {"h.mjs": "__dirname" + NO_JS}),
    ("wrong-module-kind", {"h.mjs": "module.exports = {}" + NO_JS}),
    ("wrong-module-kind", {"h.cjs": 'import fs from "fs"' + NO_JS}),
    (None, {"h.cjs": READ + NO_JS, **MODULE}),
    (None, {"a/h.js": READ + NO_JS, "a/package.json": "{}", **MODULE}),
    (None, {"h.mjs": 'import { createRequire } from "module"; const require = createRequire(import.meta.url); ' + READ + NO_JS}),
    (None, {"h.mjs": 'if (typeof require !== "undefined") require("fs")' + NO_JS}),
    ("stdin-read-twice", {"h.py": "import json, sys\nraw = sys.stdin.read()\njson.load(sys.stdin)" + NO_PY}),
    ("stdin-read-twice", {"h.js": f"const get = () => JSON.parse({READ}); get().a; get().b" + NO_JS}),
    ("stdin-read-twice", {"h.mjs": 'async function get() { let s = ""; for await (const c of process.stdin) s += c; return s } await get(); JSON.parse(await get())' + NO_JS}),
    ("stdin-read-twice", {"h.mjs": 'const get = () => new Promise(ok => { let s = ""; process.stdin.on("data", c => s += c).on("end", () => ok(s)) }); await get(); JSON.parse(await get())' + NO_JS}),
    (None, {"h.js": 'let s = ""; process.stdin.on("end", () => { JSON.parse(s); process.exit(2) }); process.stdin.on("data", c => s += c)'}),
    (None, {"h.py": "import json, sys\nif len(sys.argv) > 5:\n    sys.stdin.read()\njson.load(sys.stdin)\nsys.stdin.read()" + NO_PY}),
    (None, {"h.js": f"let e; const get = () => e ??= JSON.parse({READ}); get().a; get().b" + NO_JS}),
    (None, {"h.py": "import functools, json, sys\n@functools.cache\ndef get():\n    return json.load(sys.stdin)\nget(); get()" + NO_PY}),
    ("event-in-arguments", {"h.py": "import json, sys\njson.loads(sys.argv[1])" + NO_PY}),
    ("event-in-arguments", {"h.js": 'const [filePath] = process.argv.slice(2); if (filePath) process.exit(2)'}),
    ("event-in-arguments", {"h.js": 'if (/rm/.test(process.argv.slice(2).join(" "))) process.exit(2)'}),
    ("event-in-arguments", {"h.py": 'import sys\nc = sys.argv[1] if sys.argv[1:] else ""\nif "rm" in c.lower():\n    sys.exit(2)'}),
    ("event-in-arguments", {"h.py": 'import re, sys\nif re.search("rm", " ".join(sys.argv[1:])):\n    sys.exit(2)'}),
    (None, {"h.py": 'import sys\nfile = sys.argv[1] if sys.argv[1:] else "a.md"\nif ".md" in file and "-n" not in sys.argv[1:]:\n    sys.exit(2)'}),
    ("event-in-arguments", {"h.js": 'if ((process.argv[2] || "").endsWith(".env")) process.exit(2)'}),
    (None, {"h.js": 'if (!(process.argv[2] || "").startsWith("--off")) process.exit(2)'}),
    (None, {"h.js": 'if (!/--off/.test(process.argv.slice(2).join(" "))) process.exit(2)'}),
    ("cut-at-quote", {"h.py": """import re, sys\nif re.search('"command":"([^"]*)"', sys.stdin.read()):\n    sys.exit(2)"""}),
    ("cut-at-quote", {"h.js": f'if ({READ}.match(/"command":"(.*?)"/)) process.exit(2)'}),
    (None, {"h.js": f"JSON.parse(process.argv[2] || {READ})" + NO_JS}),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "files"), CASES)
def test_a_defect_is_what_the_interpreter_does(read, tmp_path, kind, files):
    defects, path = read(files).defects, tmp_path / next(iter(files))
    if path.suffix != ".py":
        needs("node", "Node.js")
    command = [sys.executable if path.suffix == ".py" else "node", path]
    code = subprocess.run(command, input=b"{}", capture_output=True, timeout=30).returncode
    assert [each.kind for each in defects] == ([kind] if kind else [])
    assert (code == 2) is (kind is None)
    assert all(each.code in (code, None) for each in defects)


@pytest.mark.parametrize(
    ("files", "interpreter"),
    [
        ({"h.py": 'a = {}\nprint(f"{a["b"]}")\ntype A = int\ndef f[T](x: T): pass'}, None),
        ({"h.py": "import yaml, some_package"}, None),
        ({"h.js": READ, **MODULE}, "bun"),
        ({"h.js": 'require("../dist/hook.js")'}, None),
        ({"h.js": "const a: number = 1"}, "bun"),
        ({"h.ts": "let a = b as unknown as import('x').Y<{ [K in keyof Z]-?: 1 }>; let = = 1"}, None),
    ],
)
def test_what_may_work_is_no_defect(read, files, interpreter):
    assert read(files, interpreter).defects == []


@pytest.mark.parametrize(("suffix", "text"), [("js", 'require("./utils")'), ("py", "import utils")])
def test_the_neighbours_of_a_link_are_those_of_its_target(read, tmp_path, suffix, text):
    (tmp_path / "real" / "hooks").mkdir(parents=True)
    (tmp_path / f"h.{suffix}").symlink_to(tmp_path / "real" / "hooks" / f"h.{suffix}")
    assert read({f"h.{suffix}": text, f"real/hooks/utils.{suffix}": ""}).defects == []
