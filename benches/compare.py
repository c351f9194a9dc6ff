"""Speed and memory on real trees, beside Universal Ctags, ripgrep and, if it is installed, sem. Prints Markdown.

python3 benches/compare.py [trees] [diffs] [review] [edits] [scale] [sharing]
needs Linux and a quiet machine; exits with 1 if a target is missed
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

import corpus
from client import PROGRAM, Client, Json, environment, memory_megabytes, wait_until

T = TypeVar("T")
Figures = dict[str, float]
SEM_OFFLINE = dict.fromkeys(
    ["SEM_NO_NETWORK", "SEM_NO_TELEMETRY", "SEM_NO_UPDATE_CHECK", "SEM_MCP_NO_SHARED", "SEM_LOCAL"], "1"
)
# For Django: the yardstick, and the most that the figure may be of it.
TARGETS = {
    "first answer, no cache": ("ctags", 1),
    "whole index, no cache": ("ctags", 4),
    "whole index, from the cache": ("ctags", 0.5),
    "exact search": ("ripgrep", 0.01),
    "get_source": ("ripgrep", 0.015),
    "fuzzy search": ("ripgrep", 0.03),
    "references": ("ripgrep", 0.1),
    "references of a common name": ("ripgrep", 10),
    "search after an edit": ("ripgrep", 0.3),
    "peak memory, MB": ("", 120),
    "cache, MB": ("", 20),
}
missed: list[str] = []


class Tree(NamedTuple):
    name: str
    languages: str
    symbol: str
    common_method: str
    file: str
    function: str


TREES = [
    Tree("django", "Python,JavaScript", "QuerySet", "QuerySet.get", "django/db/models/query.py", "def {}(): pass"),
    Tree("effect", "TypeScript", "acquireRelease", "map", "src/Effect.ts", "function {}() {{}}"),
    Tree("tokio", "Rust", "Runtime", "Runtime.new", "src/runtime/runtime.rs", "fn {}() {{}}"),
    Tree("go-net", "Go", "ServeMux", "Server.Close", "src/net/http/server.go", "func {}() {{}}"),
]


def milliseconds(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    """The median."""
    times = []
    for one in inputs:
        began = time.perf_counter()
        assert work(one), one
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def command(root: Path, words: list[str], variables: dict[str, str] | None = None, runs: int = 5) -> float:
    quiet = subprocess.DEVNULL
    return milliseconds(
        lambda _: subprocess.run(words, cwd=root, env=variables, stdin=quiet, stdout=quiet, stderr=quiet, check=True),
        range(runs),
    )


def ctags(root: Path, languages: str) -> float:
    return command(root, ["ctags", "-R", f"--languages={languages}", "-f", str(root.parent / "tags"), "."])


def ripgrep(root: Path, word: str) -> float:
    return command(root, ["rg", "-w", word, "."], runs=9)


def copy(name: str, to: Path) -> Path:
    shutil.copytree(corpus.build(name), to)
    # The copies have other inodes than git remembers, and a cache rightly distrusts a file written this instant.
    corpus.run("git", "status", cwd=to)
    time.sleep(1)
    return to


def new_home(root: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=root.parent))


def after_edit(root: Path, tree: Tree, finds: Callable[[str], object]) -> float:
    original = (root / tree.file).read_text()

    def once(number: int) -> float:
        (root / tree.file).write_text(f"{original}\n{tree.function.format(f'fresh_{number}')}\n")
        return milliseconds(finds, [f"fresh_{number}"])

    median = statistics.median(map(once, range(9)))
    (root / tree.file).write_text(original)
    time.sleep(0.2)
    return median


def start(root: Path, tree: Tree, backend: str, home: Path) -> tuple[float, float, float]:
    began = time.perf_counter()
    with Client([PROGRAM, "mcp", "--trust", "--backend", backend], root, environment(home)) as client:
        reply = client.call("search_symbol", name=tree.symbol, match="exact", max_results=100)
        first = time.perf_counter() - began
        assert any(hit["path"] == tree.file for hit in reply["results"]) and reply["coverage"]["complete"], reply
        wait_until(lambda: client.call("status")["index"]["complete"])
        whole, processes = time.perf_counter() - began, {client.process.pid, client.call("status")["pid"]}
        return 1000 * first, 1000 * whole, sum(memory_megabytes(pid, "VmHWM") for pid in processes)


def references(client: Client, tree: Tree, hits: list[Json]) -> Figures:
    """Each is asked once, since a second call would reuse the first one's work."""
    common = client.call("search_symbol", name=tree.common_method, match="exact", path=tree.file)["results"][:1]
    typical = [hit for hit in hits if hit["name"].lower() != "get"]
    return {
        row: milliseconds(lambda hit: client.call("find_references", symbolKey=hit["symbolKey"])["paging"], symbols)
        for row, symbols in (("references", typical), ("references of a common name", common))
    }


def symbroker(root: Path, tree: Tree, backend: str, with_references: bool = False) -> tuple[Figures, list[str]]:
    """Its figures, and the names that were looked up."""
    homes = [new_home(root) for _ in range(3)]
    first, whole, peak = map(statistics.median, zip(*(start(root, tree, backend, home) for home in homes)))
    figures = {
        "first answer, no cache": first,
        "whole index, no cache": whole,
        "whole index, from the cache": statistics.median(start(root, tree, backend, home)[1] for home in homes),
        "one-shot command, from the cache": command(
            root, [PROGRAM, "search", tree.symbol, "--backend", backend], environment(homes[0])
        ),
    }
    with Client([PROGRAM, "mcp", "--trust", "--backend", backend], root, environment(homes[0])) as client:
        if backend == "auto":
            client.call("documentSymbols", path=tree.file, backend="lsp")
            # Until then, the server's own indexing has the cores.
            time.sleep(10)
        scope = {"path": str(Path(tree.file).parts[0])}
        hits = [
            hit
            for skip in (0, 100)
            for hit in client.call("search_symbol", name="get", max_results=100, skip=skip, **scope)["results"]
        ]
        hits = [hit for hit in hits if hit["signature"]]
        names = [hit["name"] for hit in hits]
        figures["exact search"] = milliseconds(
            lambda name: client.call("search_symbol", name=name, match="exact")["results"], names
        )
        figures["get_source"] = milliseconds(
            lambda hit: client.call("get_source", symbolKey=hit["symbolKey"])["declarations"], hits
        )
        figures["fuzzy search"] = milliseconds(
            lambda name: client.call("search_symbol", name=name[::2], match="fuzzy")["results"], names
        )
        figures["command that finds a broker"] = command(
            root, [PROGRAM, "search", tree.symbol, "--trust", "--backend", backend], environment(homes[0]), runs=21
        )
        if with_references:
            figures |= references(client, tree, hits)
        figures["search after an edit"] = after_edit(
            root, tree, lambda name: client.call("search_symbol", name=name)["results"]
        )
    cache = sum(path.stat().st_size for path in (homes[1] / "symbroker").rglob("*") if path.is_file())
    return {**figures, "peak memory, MB": peak, "cache, MB": cache / 1e6}, names


def sem_environment(root: Path) -> dict[str, str]:
    home = new_home(root)
    return {**environment(home), **SEM_OFFLINE, "HOME": str(home), "SEM_CACHE_DIR": str(home / "sem")}


def sem(root: Path, tree: Tree, names: list[str]) -> Figures:
    variables, began = sem_environment(root), time.perf_counter()
    with Client(["sem", "mcp"], root, variables) as client:
        assert tree.file in client.text("sem_find", query=tree.symbol)
        figures = {"first answer, no cache": 1000 * (time.perf_counter() - began)}
        figures["exact search"] = milliseconds(lambda name: client.text("sem_find", query=name), names)

        def finds_in_the_end(name: str) -> bool:
            """Its first answer after an edit can be stale."""
            wait_until(lambda: tree.file in client.text("sem_find", query=name))
            return True

        figures["search after an edit"] = after_edit(root, tree, finds_in_the_end)
        figures["peak memory, MB"] = memory_megabytes(client.process.pid, "VmHWM")
    return {**figures, "one-shot command, from the cache": command(root, ["sem", "find", tree.symbol], variables)}


def table(title: str, columns: dict[str, Figures]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in dict.fromkeys(row for figures in columns.values() for row in figures):
        cells = (f"{float(f'{figures[row]:.3g}'):g}" if row in figures else "" for figures in columns.values())
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


def against(ratios: Figures, limits: Figures) -> dict[str, Figures]:
    missed.extend(row for row in limits if ratios[row] > limits[row])
    return {"ratio": ratios, "at most": limits}


def trees(scratch: Path) -> None:
    for tree in TREES:
        root = copy(tree.name, scratch / tree.name)
        yardsticks = {"ctags": ctags(root, tree.languages), "ripgrep": ripgrep(root, tree.symbol), "": 1.0}
        syntax, names = symbroker(root, tree, "syntax", with_references=True)
        columns = {"`syntax`": syntax, "`auto`": symbroker(root, tree, "auto")[0]}
        if shutil.which("sem"):
            columns["sem"] = sem(root, tree, names)
        if tree.name == "django":
            columns |= against(
                {row: syntax[row] / yardsticks[of] for row, (of, _) in TARGETS.items()},
                {row: most for row, (_, most) in TARGETS.items()},
            )
        table(f"{tree.name}: ctags {yardsticks['ctags']:.0f} ms, ripgrep {yardsticks['ripgrep']:.0f} ms", columns)


def with_ten_older_files(scratch: Path) -> tuple[Path, Path, Path]:
    """Two releases of Django, the older one's tree, and Django with a last commit that takes ten files from that."""
    releases, django, older = (
        copy("django-releases", scratch / "releases"),
        copy("django", scratch / "django"),
        scratch / "older",
    )
    corpus.run("git", "worktree", "add", "-q", older, "HEAD~1", cwd=releases)
    changed = subprocess.check_output(
        ["git", "diff", "--name-only", "--diff-filter=M", "HEAD~1", "--", "*.py"], cwd=releases, text=True
    ).split()
    for path in changed[:: len(changed) // 10][:10]:
        shutil.copyfile(older / path, django / path)
    corpus.commit(django, "ten files")
    return releases, older, django


def diffs(scratch: Path) -> None:
    releases, older, django = with_ten_older_files(scratch)
    words = [PROGRAM, "changed", "HEAD~1..HEAD", "--json"]
    assert all(json.loads(subprocess.check_output(words, cwd=root))["symbols"] for root in (django, releases))
    cases = {"ten files, against one ripgrep scan": django, "a release, against ctags on both trees": releases}
    ours = {row: command(root, words, environment(new_home(root)), 9) for row, root in cases.items()}
    yardsticks = dict(
        zip(cases, [ripgrep(django, "QuerySet"), sum(ctags(root, "Python,JavaScript") for root in (releases, older))])
    )
    columns = {"symbroker": ours, "yardstick": yardsticks}
    if shutil.which("sem"):
        columns["sem"] = {
            row: command(root, ["sem", "diff", "--commit", "HEAD", "--format", "json"], sem_environment(root))
            for row, root in cases.items()
        }
    with Client([PROGRAM, "mcp", "--backend", "syntax"], releases, environment(new_home(releases))) as client:
        git = {"mode": "direct", "baseRef": "HEAD~1"}
        ours["a later page of that release"] = milliseconds(
            lambda skip: client.call("changed_symbols", git=git, skip=skip)["symbols"], range(0, 400, 50)
        )
    table(
        "changed_symbols",
        columns | against({row: ours[row] / yardsticks[row] for row in cases}, dict(zip(cases, [1, 5]))),
    )


def with_new_parameters(root: Path, count: int) -> None:
    """Commits a further parameter for so many functions, spread over the ten largest files of the ORM's backends."""
    files = sorted((root / "django/db/backends").rglob("*.py"), key=lambda path: -path.stat().st_size)[:10]
    for number, path in enumerate(files):
        share = len(range(number, count, len(files)))
        path.write_text(re.sub(r"(def [a-z]\w+\(self), ", r"\1, extra, ", path.read_text(), count=share))
    corpus.commit(root, "signatures")


def review(scratch: Path) -> None:
    root = with_ten_older_files(scratch)[2]
    with_new_parameters(root, 45)
    time.sleep(1)
    scan, variables = ripgrep(root, "QuerySet"), environment(new_home(root))
    whole = {"includeCallers": True, "includeTests": True}
    calls: dict[str, tuple[str, Json, str]] = {
        "ten files, with callers and tests": ("changed_symbols", {"git": {"baseRef": "HEAD~1^!"}, **whole}, "tests"),
        "45 signatures, with callers and tests": ("changed_symbols", {"git": {"baseRef": "HEAD^!"}, **whole}, "tests"),
        "`get_overview`": ("get_overview", {}, "files"),
    }

    def in_a_new_broker(tool: str, arguments: Json, field: str, runs: int) -> list[float]:
        with Client([PROGRAM, "mcp", "--no-share"], root, variables) as client:
            wait_until(lambda: client.call("status")["index"]["complete"])
            return [milliseconds(lambda _: client.call(tool, **arguments)[field], [run]) for run in range(runs)]

    columns: dict[str, Figures] = {"no facts cached": {}, "a new broker": {}, "called again": {}}
    for row, call in calls.items():
        columns["no facts cached"][row] = in_a_new_broker(*call, 1)[0]
        rounds = [in_a_new_broker(*call, 2) for _ in range(5)]
        columns["a new broker"][row], columns["called again"][row] = map(statistics.median, zip(*rounds))
    ratios = {row: time / scan for row, time in columns["a new broker"].items()}
    table(f"Review: ripgrep {scan:.0f} ms", columns | against(ratios, dict.fromkeys(calls, 5)))


def edits(scratch: Path) -> None:
    root, tree = copy("django", scratch / "django"), TREES[0]
    scan, signature = ripgrep(root, tree.symbol), re.compile(r"def \w+\(\s*self\b")
    with Client([PROGRAM, "mcp", "--write", "--backend", "syntax"], root, environment(new_home(root))) as client:
        wait_until(lambda: client.call("status")["index"]["complete"])

        def with_a_new_parameter(**query: object) -> list[Json]:
            hits = client.call("search_symbol", kind="method", max_results=100, **query)["results"]
            read = [client.call("get_source", symbolKey=hit["symbolKey"], maxLines=0, maxChars=0) for hit in hits]
            return [
                {"symbolKey": one["symbolKey"], "memberCode": signature.sub(r"\g<0>, extra", source, count=1)}
                for one in read
                if one["declarationCount"] == 1 and signature.search(source := one["declarations"][0]["source"])
            ]

        def replace(arguments: Json) -> bool:
            reply = client.call("replace_member", **arguments)
            return bool(reply["applied"]) and "callersTotal" in reply["symbols"][0]

        cases = {
            "a typical method": with_a_new_parameter(name="get_", path="django"),
            "a method in a file of 100 KB": with_a_new_parameter(name="_", path=tree.file),
            f"`{tree.common_method}`": with_a_new_parameter(name=tree.common_method, match="exact")[:1],
        }
        ours = {row: milliseconds(replace, calls) for row, calls in cases.items()}
    ratios = {row: time / scan for row, time in ours.items()}
    table(f"replace_member: ripgrep {scan:.0f} ms", {"symbroker": ours} | against(ratios, {"a typical method": 1}))


def copies_of_django(scratch: Path, copies: int) -> Path:
    """No two copies of a Python file are equal, so an index by content gains nothing."""
    root = scratch / f"x{copies}"
    for number in range(copies):
        shutil.copytree(corpus.build("django"), root / str(number), ignore=shutil.ignore_patterns(".git"))
        for path in (root / str(number)).rglob("*.py"):
            path.write_bytes(path.read_bytes() + b"# %d\n" % number)
    # Otherwise the kernel writes the copies out while they are timed.
    os.sync()
    time.sleep(1)
    return root


def scale(scratch: Path) -> None:
    tree = TREES[0]._replace(file=f"0/{TREES[0].file}")
    roots = [copies_of_django(scratch, copies) for copies in (1, 10)]
    # The sizes take turns, so that a slow minute on the machine costs both alike.
    rounds = [[symbroker(root, tree, "syntax")[0] for root in roots] for _ in range(3)]
    figures = [{row: statistics.median(run[row] for run in runs) for row in runs[0]} for runs in zip(*rounds)]
    growth = {row: figures[1][row] / figures[0][row] for row in figures[0]}
    limits = {row: 2.0 if row == "exact search" else 12.0 for row in growth}
    table("Ten copies of Django", {"one": figures[0], "ten": figures[1]} | against(growth, limits))


def shared(root: Path) -> Figures:
    tree, home = TREES[0]._replace(file=f"0/{TREES[0].file}"), new_home(root)
    variables, serving = environment(home), [PROGRAM, "mcp", "--trust", "--backend", "syntax"]
    search, uses = (
        [PROGRAM, *words, *serving[2:]] for words in (["search", tree.symbol], ["references", f"{tree.file}:760"])
    )
    figures = {"git status": command(root, ["git", "status", "--porcelain"]), "ripgrep": ripgrep(root, tree.symbol)}
    _, figures["whole index, no cache"], figures["peak memory, no cache, MB"] = start(root, tree, "syntax", home)
    figures["peak memory, from the cache, MB"] = start(root, tree, "syntax", home)[2]
    figures["search, alone"] = command(root, search, variables)
    figures["references, alone, the first time"] = command(root, uses, variables, runs=1)
    figures["references, alone"] = command(root, uses, variables)
    with Client(serving, root, variables) as client:
        client.call("status")
        figures["search, with a broker"] = command(root, search, variables, runs=21)
        figures["references, with a broker"] = command(root, uses, variables)
        figures["a second agent's first answer"] = start(root, tree, "syntax", home)[0]
    with Client([*serving, "--no-watch"], root, variables) as client:
        figures["a call with watching off"] = milliseconds(
            lambda _: client.call("search_symbol", name=tree.symbol, match="exact")["results"], range(11)
        )
    worktree = new_home(root)
    corpus.run("git", "worktree", "add", "-q", "--detach", worktree, cwd=root)
    return {**figures, "whole index of a new worktree": start(worktree, tree, "syntax", home)[1]}


def sharing(scratch: Path) -> None:
    columns = {}
    for name, copies in (("one", 1), ("ten", 10)):
        root = copies_of_django(scratch, copies)
        corpus.run("git", "init", "-q", cwd=root)
        corpus.commit(root, "all")
        os.sync()
        columns[name] = shared(root)
    table("Commands, agents and worktrees", columns)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trees, diffs, review, edits, scale, sharing)}
    if not shutil.which("sem"):
        print("sem is not installed, and is left out.")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
