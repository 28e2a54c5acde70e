"""Holds every language that the evaluator runs to one table of behaviours."""

# A program reads best on one line.
# ruff: noqa: E501

from textwrap import dedent

import pytest

from hook_lsp.scripts.templates import HOLE

PYTHON = "import json, os, sys\ne = json.load(sys.stdin)\n"
JAVASCRIPT = 'const e = JSON.parse(require("fs").readFileSync(0, "utf8"));\n'
TYPESCRIPT = "interface E { cwd?: string }\nconst e = (await Bun.stdin.json()) as E;\n"


def outputs(found):
    return [each.fields for each in found.prints]


def texts(found):
    return [(each.stream, each.text.replace(HOLE, "_")) for each in found.prints]


def exits(found):
    return [(each.code, [said.text.replace(HOLE, "_") for said in each.said]) for each in found.exits]


def reads(found):
    return [
        " or ".join(map(".".join, each.paths)) for each in found.reads if each.paths != (("tool_input",),)
    ]


def comparisons(found):
    return [(".".join(each.path), *each.words) for each in found.comparisons]


def tests(found):
    return [[each.holds for each in fact.conditions] for fact in found.prints]


tests.__test__ = False


def words(found):
    return [word for word in ("first", "second") if any(word in each.text for each in found.prints)]


# name: (what is looked at, what it must be, in Python, in JavaScript and TypeScript)
TABLE = {
    "streams": (texts, [("stdout", "a 1"), ("stderr", "b"), ("stderr", "c")],
        'print("a", 1); print("b", file=sys.stderr); os.write(2, b"c")',
        'console.log("a", 1); console.warn("b"); require("node:fs").writeSync(2, "c")'),
    "exit in a helper": (exits, [(1, ["no: _"])],
        'def stop(why, code=1):\n    print(f"no: {why}")\n    sys.exit(code)\nif e["cwd"]:\n    stop(e["cwd"])',
        "if (e.cwd) stop(e.cwd); function stop(why, code = 1) { console.log(`no: ${why}`); process.exit(code) }"),
    "code that main returns": (exits, [(2, ["no"]), (0, [])],
        'def main():\n    if e["cwd"]:\n        print("no")\n        return 2\n    return 0\nsys.exit(main())',
        'async function main() { if (e.cwd) { console.log("no"); return 2 } return 0 } main().then(c => process.exit(c))'),
    "code in a variable": (exits, [(1, ["no"])],
        'code = None\nif e["cwd"]:\n    print("no")\n    code = 1\nif code:\n    print("no")\n    sys.exit(code)',
        'if (e.cwd) { console.log("no"); process.exitCode = 1 }'),
    "a log call before the exit": (exits, [(1, ["no"])],
        'def log():\n    if e["cwd"]:\n        return\nprint("no"); log(); sys.exit(1)',
        'const log = () => { if (e.cwd) return }; console.log("no"); log(); process.exit(1)'),
    "uncaught refusal": (exits, [(1, ["Blocked: _"])],
        'if e["cwd"]:\n    raise ValueError("Blocked: " + e["cwd"])', 'if (e.cwd) throw new Error("Blocked: " + e.cwd)'),
    "caught refusal": (lambda found: [each.code for each in found.exits], [2],
        'try:\n    raise ValueError("Blocked")\nexcept ValueError:\n    sys.exit(2)',
        'async function main() { throw new Error("Blocked") } main().catch(() => process.exit(2))'),
    "exit that is thrown away": (lambda found: [each.code for each in found.caught], [2],
        "try:\n    sys.exit(2)\nexcept:\n    pass", "if (e.cwd) process.exitCode = 2; process.exit(0)"),
    "error for another handler": (exits, [(2, ["no"]), (1, ["_"])],
        'class No(Exception): pass\ntry:\n    raise No("no")\nexcept No as x:\n    print("no"); sys.exit(2)\nexcept Exception as x:\n    print(x); sys.exit(1)',
        'class No extends Error {} try { throw new No("no") } catch (x) { if (x instanceof No) { console.log("no"); process.exit(2) } console.log(x.message); process.exit(1) }'),
    "error for a global handler": (exits, [],
        'sys.excepthook = print\nraise ValueError("Blocked")', 'process.on("uncaughtException", String); throw new Error("Blocked")'),
    "the same test twice": (outputs, [{}, {"a": 1, "b": 2}],
        'o = {}\nif e["x"]:\n    o["a"] = 1\nif e["x"]:\n    o["b"] = 2\nprint(json.dumps(o))',
        'const o = {}; if (e.x) o.a = 1; if ("a" in o) o.b = 2; console.log(JSON.stringify(o))'),
    "origin of a tested name": (lambda found: "mine" in found.prints[0].conditions[0].origins, True,
        'x = e["mine"]\ndef log(x): pass\nlog("other")\nif x:\n    print(1)', 'const x = e.mine; (x => x)("other"); if (x) console.log(1)'),
    "only on import": (texts, [("stdout", "run")],
        'if __name__ == "__main__":\n    print("run")\nelse:\n    print("imported")',
        'if (require.main === module) console.log("run"); else console.log("imported")'),
    "fields": (reads, ["tool_input.command", "cwd"],
        'given = e.get("tool_input") or {}\ngiven.get("command", "").strip(); e["cwd"].startswith("/")',
        'const { tool_input: { command: line = "" } = {} } = e; line.length; e?.cwd?.startsWith("/")'),
    "fallbacks": (reads, ["tool_input.path or tool_input.file_path"],
        'e["tool_input"].get("path") or e["tool_input"].get("file_path")', "e.tool_input?.path ?? e.tool_input?.file_path"),
    "fields in a loop": (reads, ["a or b"], 'for key in ("a", "b"):\n    e.get(key)', 'for (const key of ["a", "b"]) e[key]'),
    "comparisons": (comparisons, [("tool_name", "A"), ("tool_name", "B", "C")],
        't = e.get("tool_name", "")\nt != "A"; t in {"B", "C"}; t.lower() == "d"',
        'const t = e.tool_name || ""; t !== "A"; new Set(["B", "C"]).has(t); t.toLowerCase() === "d"'),
    "cases": (lambda found: (comparisons(found), tests(found)), ([("tool_name", "A", "B")], [[True], [False], []]),
        'match e["tool_name"]:\n    case "A" | "B":\n        print(1)\n    case _:\n        print(2)\nprint(3)',
        'switch (e.tool_name) { case "A": case "B": console.log(1); break; default: console.log(2) } console.log(3)'),
    "early return": (tests, [[False], []],
        'def f():\n    if e["a"]:\n        return\n    print(1)\nf(); print(2)',
        "(() => { if (e.a) return; console.log(1) })(); console.log(2)"),
    "pasted text": (lambda found: [each.pasted for each in found.prints], [(("cwd",),), (("cwd",),), (), ()],
        """c = e["cwd"]\nprint('{"a": "%s"}' % c); print("{}!".format(c[:9])); print(json.dumps({"a": f"in {c}"})); print(f"{json.dumps(c)}")""",
        """const c = e.cwd; console.log(`{"a": "${c}"}`); console.log(c.slice(0, 9) + "!"); console.log(JSON.stringify({a: `in ${c}`})); console.log(`${JSON.stringify(c)}`)"""),
    "conditional member": (outputs, [{"a": 1}, {"a": 1, "b": "x"}],
        'out = {"a": 1}\nif e["cwd"]:\n    out["b"] = "x"\nprint(json.dumps(out))',
        'const out = { a: 1 }; if (e.cwd) out.b = "x"; console.log(JSON.stringify(out))'),
    "conditional spread": (outputs, [{"a": 1, "b": "x"}, {"a": 1}],
        'print(json.dumps({"a": 1, **({"b": "x"} if e["cwd"] else {})}))',
        'process.stdout.write(JSON.stringify({ a: 1, ...(e.cwd && { b: "x" }) }) + "\\n")'),
    "members that go together": (outputs, [{"a": "x", "b": 1}, {"a": "y", "b": 2}],
        'a, b = ("x", 1) if e["cwd"] else ("y", 2)\nprint(json.dumps({"a": a, "b": b}))',
        'const [a, b] = e.cwd ? ["x", 1] : ["y", 2]; console.log(JSON.stringify({ a, b }))'),
    "a test narrows a result": (outputs, [{"say": "deny"}],
        'def f():\n    if e["a"]:\n        return {"bad": True, "say": "deny"}\n    return {"bad": False, "say": "allow"}\nr = f()\nif r["bad"]:\n    print(json.dumps({"say": r["say"]}))',
        'const f = () => { if (e.a) return { bad: true, say: "deny" }; return { bad: false, say: "allow" } }; const r = f(); if (r && r.bad) console.log(JSON.stringify({ say: r.say }))'),
    "a test narrows nothing else": (texts, [("stdout", "a")],
        'k = os.getenv("K") or "x"\nif not {"x": [1], "y": [2]}.get(k):\n    sys.exit()\nif k != "x":\n    print("a")',
        'const k = process.env.K || "x"; if (!({ x: [1], y: [2] })[k]) process.exit(); if (k !== "x") console.log("a")'),
    "object out of sight": (outputs, [None],
        'import other\nout = {"a": 1}\nother.fill(out); print(json.dumps(out))',
        'const out = { a: 1 }; require("other").fill(out); console.log(JSON.stringify(out))'),
    "text that grows": (words, ["first", "second"],
        'm = ""\nif e["a"]:\n    m += "first"\nif e["b"]:\n    m += "second"\nif m:\n    print(m)',
        'let m = ""; if (e.a) m += "first"; if (e.b) m += "second"; if (m) console.log(m)'),
    "collected messages": (words, ["first", "second"],
        'm = []\nif e["a"]:\n    m.append("first")\nm.append("second")\nprint("\\n".join(f"- {x}" for x in m))',
        'const m = []; if (e.a) m.push("first"); m.push("second"); m.map(x => `- ${x}`).forEach(x => console.log(x))'),
    "class": (outputs, [{"a": "x"}],
        'class A:\n    def __init__(self, a):\n        self.a = a\n    def say(self):\n        print(json.dumps({"a": self.a}))\nA("x").say()',
        'class A { constructor(a) { this.a = a } say() { console.log(JSON.stringify({ a: this.a })) } } new A("x").say()'),
    "table of handlers": (lambda found: [each.conditions[-1].source[-6:] for each in found.prints], ['== "A"'],
        'def a():\n    print(1)\n{"A": a}[e["name"]]()', "({ A: () => console.log(1) })[e.name]()"),
    "variables": (lambda found: [each.name for each in found.lookups], ["ONE"],
        'os.getenv("ONE"); os.environ.get("TWO", "x"); os.environ["THREE"] = "x"; os.environ["THREE"]',
        'const { ONE } = process.env; process.env.TWO || "x"; process.env.THREE = "x"; process.env.THREE'),
    "comments": (lambda found: "cursor" in found.code + found.prints[0].conditions[0].text, False,
        '"""cursor"""\nif (e["a"] and  # cursor\n    e["b"]):\n    print(1)', "/** cursor */ if (e.a && /* cursor */ e.b) console.log(1)"),
    "spans": (lambda found: found.code[slice(*found.reads[0].place.span)][:1] + str(found.reads[0].place.line > 0), "eTrue",
        'x = "é😀"; e["a"]', 'const x = "é😀"; e.a'),
    "captured child": (lambda found: found.prints_unseen, False,
        'import subprocess\nsubprocess.run(["ls"], capture_output=True)', 'require("child_process").spawnSync("ls")'),
    "child that prints": (lambda found: found.prints_unseen, True,
        'import subprocess\nsubprocess.run(["ls"])', 'require("child_process").execSync("ls", { stdio: "inherit" })'),
    "work in a package": (lambda found: found.unread, "its work is done by guard, which hook-lsp cannot read",
        "import guard\nprint(json.dumps(guard.check(e)))", 'console.log(JSON.stringify(require("guard").check(e)))'),
    "event handed to a package": (lambda found: [each.argv for each in found.unfollowed], [("guard.check",)],
        'import guard\nif e["cwd"]:\n    guard.check(e); guard.log(e["cwd"])', 'const guard = require("guard"); if (e.cwd) { guard.check(e); guard.log(e.cwd) }'),
    "recursion": (texts, [("stdout", "a")], 'def f():\n    print("a")\n    f()\nf()', 'function f() { console.log("a"); f() } f()'),
}  # fmt: skip


@pytest.mark.parametrize("suffix", ["py", "js", "ts"])
@pytest.mark.parametrize(("view", "expected", "python", "javascript"), TABLE.values(), ids=TABLE)
def test_behaviour(read, suffix, view, expected, python, javascript):
    text = {"py": PYTHON + python, "js": JAVASCRIPT + javascript, "ts": TYPESCRIPT + javascript}[suffix]
    found = read({f"hook.{suffix}": text})
    assert view(found) == expected
    assert found.defects == []


WAYS_TO_THE_EVENT = [
    'import { readFileSync } from "node:fs"; use(JSON.parse(readFileSync("/dev/stdin", "utf8").trim() || "{}"))',
    'import * as fs from "fs"; use(JSON.parse(fs.readFileSync(process.stdin.fd).toString()))',
    'let s = ""; process.stdin.on("end", () => use(JSON.parse(s))); process.stdin.on("data", c => { s += c })',
    'const all = []; process.stdin.on("data", c => all.push(c)).on("end", () => use(JSON.parse(Buffer.concat(all).toString("utf8"))))',
    'let s = ""; process.stdin.on("readable", () => { let c; while ((c = process.stdin.read()) !== null) s += c }); process.stdin.on("end", () => use(JSON.parse(s)))',
    'let s = ""; for await (const c of process.stdin) s += c; use(JSON.parse(s.replace(/^\\uFEFF/, "")))',
    'import rl from "readline"; const all: string[] = [], r = rl.createInterface({ input: process.stdin }); r.on("line", l => all.push(l)); r.on("close", () => use(JSON.parse(all.join("\\n"))))',
    'const get = () => new Promise((ok, fail) => { let s = ""; setTimeout(() => ok({}), 900); process.stdin.on("data", c => s += c); process.stdin.on("error", fail); process.stdin.on("end", () => { try { ok(JSON.parse(s)) } catch { ok(null) } }) }); get().then(use)',
    "use(JSON.parse(await Promise.race([Bun.stdin.text(), new Promise<string>((_, no) => setTimeout(() => no(1), 500))])))",
    'const r = Bun.stdin.stream().getReader(); let s = ""; while (true) { const { done, value } = await r.read(); if (done) break; s += new TextDecoder().decode(value) } use(JSON.parse(s))',
    'let s = ""; process.stdin.on("data", c => s += c); await new Promise(ok => process.stdin.on("end", ok)); if (!process.stdin.isTTY && s.trim() !== "") use(JSON.parse(s))',
    "use(await new Response(Deno.stdin.readable).json())",
    'import { json } from "node:stream/consumers"; use(<any>(await json(process.stdin))!)',
    'const { text } = await import("stream/consumers"); let e; try { e = JSON.parse(await text(process.stdin)) } catch { process.exit(0) } use(e)',
]


@pytest.mark.parametrize("text", WAYS_TO_THE_EVENT)
def test_ways_to_the_event(read, text):
    found = read({"hook.ts": f"{text}\nfunction use(event: any): void {{ console.log(event.cwd) }}"})
    assert (reads(found), found.reads_stdin, found.defects) == (["cwd"], True, [])
    assert tests(found) == [[]]


def test_typescript_enums_and_parameter_properties(read):
    text = """
        enum Say { No = "deny" }
        class Out { constructor(private say: Say) {} send() { Bun.write(Bun.stdout, JSON.stringify({ say: this.say } satisfies object)) } }
        if (import.meta.main) { new Out(Say.No).send(); Deno.exit(2) }
    """
    assert exits(read({"hook.ts": text})) == [(2, ['{"say": "deny"}'])]


STOP_PY = "import sys\ndef stop():\n    sys.exit(1)\n"
STOP_JS = "exports.stop = () => process.exit(1)"
STOP_TS = "export function stop(): never { process.exit(1) }"
PROJECTS = [
    {"h.py": "import stop\nstop.stop()", "stop.py": STOP_PY},
    {"h.py": "from lib import stop\nstop()", "lib/__init__.py": "from .end import *", "lib/end.py": STOP_PY},
    {"h.py": "import lib.end\nlib.end.stop()", "lib/end.py": STOP_PY},
    {"a/h.py": "import sys\nfrom pathlib import Path\nsys.path.insert(0, str(Path(__file__).resolve().parents[1] / 'b'))\nfrom end import stop\nstop()", "b/end.py": STOP_PY},
    {"a/h.py": "import os, sys\nsys.path.append(os.path.join(os.path.dirname(__file__), '..'))\nimport end as e\ne.stop()", "end.py": "import end\n" + STOP_PY},
    {"h.js": 'const { stop } = require("./lib"); stop()', "lib/index.js": f'require("../h"); {STOP_JS}'},
    {"h.js": 'require(require("path").join(__dirname, "end.cjs"))()', "end.cjs": "module.exports = () => process.exit(1)"},
    {"h.ts": 'import { stop as end } from "./a.js"; import { T } from "./types"; end()', "a.ts": 'export * from "./b"', "b.ts": STOP_TS},
    {"h.js": 'require(require("path").join(__dirname, "/end")).stop()', "end.js": STOP_JS},
    {"h.mjs": 'import stop from "./end.mjs"; stop()', "end.mjs": "export default () => process.exit(1)"},
]  # fmt: skip


@pytest.mark.parametrize("files", PROJECTS)
def test_the_projects_own_files_are_followed(read, tmp_path, files):
    found = read(files)
    assert [(each.code, each.place.path) for each in found.exits] == [(1, tmp_path / list(files)[-1])]
    assert (found.defects, found.unread, found.prints_unseen) == ([], None, False)


@pytest.mark.parametrize(
    ("name", "text", "program"),
    [
        ("h.py", "import os, subprocess, sys\nsys.exit(subprocess.run([sys.executable, os.path.dirname(__file__) + '/g.py']).returncode)", "python3"),
        ("h.js", 'const r = require("child_process").spawnSync("python3", [`${__dirname}/g.py`], { stdio: "inherit" }); process.exit(r.status ?? 1)', "python3"),
    ],
)  # fmt: skip
def test_a_wrapper_launches_its_script(read, tmp_path, name, text, program):
    [launch] = read({name: text}).launches
    assert launch.argv == (program, f"{tmp_path}/g.py")
    assert (launch.streams, launch.gets_input, launch.is_last) == (("stdout", "stderr"), True, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [("h.py", PYTHON + 'def f():\n    e["MARK"]\nif x ==:\n'), ("h.js", JAVASCRIPT + "function f() { e.MARK }\nif (x ==")],
)  # fmt: skip
def test_half_typed_text_is_read_on_request(read, name, text):
    assert reads(read({name: text})) == []
    assert reads(read({name: text}, tolerant=True)) == ["MARK"]


def test_what_is_given_up_on_is_named(read):
    assert read({"h.js": "a();" * 9_000}).unread == "it is a minified bundle"
    helpers = "".join(f"def f{n}():\n" + f"    f{n + 1}(); print(1)\n" * 9 for n in range(9))
    assert read({"h.py": dedent(helpers) + "f0()"}).unread == "it takes too many steps to follow"
