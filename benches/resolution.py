"""Definitions and references with no server, judged by each language's own tools on real projects. Prints Markdown.

python3 benches/resolution.py [PROJECT...]    needs the servers on PATH, and micromamba for C#; misses go to stderr
"""

import functools
import json
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import corpus
from client import PROGRAM, Client, Json, environment
from witness import WORD, Place, Use, testimony

PROJECTS = {
    "python": ["django-package", "rich", "werkzeug", "jinja"],
    "typescript": ["rxjs", "query-core", "mobx"],
    "javascript": ["three", "eslint"],
    "rust": ["clap", "toml_edit", "regex-automata"],
    "go": ["go-tools", "go-mod", "pprof"],
    "csharp": ["pythonnet", "protobuf"],
    "java": ["protobuf-java", "jpype"],
    "c": ["libwebp", "lua"],
    "cpp": ["zxing"],
}
EXTENSIONS = {
    "python": [".py"],
    "typescript": [".ts"],
    "javascript": [".js"],
    "rust": [".rs"],
    "go": [".go"],
    "csharp": [".cs"],
    "java": [".java"],
    "c": [".c", ".h"],
    "cpp": [".cpp", ".h"],
}
TSCONFIG = {"strict": True, "noEmit": True, "allowJs": True, "target": "esnext", "module": "preserve"}
MEASURES = ["first", "resolved", "sound", "kept", "clean"]
NAMES_DRAWN = 120
MOST_USES_OF_A_NAME = 400
USES_ASKED = 1500
SYMBOLS_ASKED = 100

# A measure, whether it held, and where.
Verdict = tuple[str, bool, str]


def laid_out(project: str, language: str) -> Path:
    """With the manifest that its tools need, and that its package leaves out."""
    folder = corpus.CORPORA[project][2]
    root = corpus.build(project) / folder
    if language in ("typescript", "javascript"):
        (root / "tsconfig.json").write_text(json.dumps({"compilerOptions": TSCONFIG}))
    elif language == "go":
        (root / "go.mod").write_text(f"module {folder.split('vendor/')[1]}\n\ngo 1.26\n")
    elif language == "rust":
        corpus.run("cargo", "fetch", "--quiet", cwd=root)
        (root / ".gitignore").write_text("target/\n")
    elif project == "protobuf-java" and not (root / "com/google/protobuf/DescriptorProtos.java").exists():
        # Without the classes that its build generates, jdtls cannot compile it and picks overloads at random.
        tools = corpus.CACHE / "protoc"
        corpus.run("micromamba", "create", "-qy", "-p", tools, "-c", "conda-forge", "libprotobuf=5.27", cwd=root)
        protos = [next(tools.glob(f"include/**/{name}.proto")) for name in ("descriptor", "java_features")]
        corpus.run(tools / "bin/protoc", f"-I{tools / 'include'}", "--java_out=.", *protos, cwd=root)
    elif language in ("c", "cpp"):
        compiler = ["cc"] if language == "c" else ["c++", "-std=c++20"]
        sources = map(str, root.rglob(f"*{EXTENSIONS[language][0]}"))
        commands = [{"directory": str(root), "file": one, "arguments": [*compiler, "-I.", one]} for one in sources]
        (root / "compile_commands.json").write_text(json.dumps(commands))
        (root / ".gitignore").write_text(".cache/\ncompile_commands.json\n")
    return root


def pages(client: Client, tool: str, field: str, **arguments: object) -> Iterator[Json]:
    skip: int | None = 0
    while skip is not None:
        reply = client.call(tool, skip=skip, **arguments)
        yield from reply[field]
        skip = reply["paging"].get("nextSkip")


class Judge:
    def __init__(self, client: Client) -> None:
        self.client, self.chance = client, random.Random(1)
        self.outline = functools.cache(self.read_outline)

    def read_outline(self, path: str) -> dict[tuple[int, int], Json]:
        symbols = pages(self.client, "documentSymbols", "symbols", path=path)
        starts = ((symbol["selectionRange"]["start"], symbol) for symbol in symbols)
        return {
            (start["line"] + 1, start["character"] + 1 + step): symbol
            for start, symbol in starts
            for step in range(1 + symbol["displayName"].startswith("#"))
        }

    def key_at(self, place: Place | None) -> str | None:
        key = self.outline(place[0]).get(place[1:], {}).get("symbol") if place else None
        # The two names in `typedef struct a {…} a` are one symbol.
        return re.sub(r"(\.[ch]`/(\w+#))\2$", r"\1", key) if key else None

    def draw_names(self, texts: dict[str, str]) -> set[str]:
        """Of functions and types, by use: what people ask about is what the code says often."""
        symbols = (symbol for path in texts for symbol in self.outline(path).values())
        declared = {symbol["displayName"] for symbol in symbols if symbol["symbol"].endswith(("#", ")."))}
        counts = Counter(word for text in texts.values() for word in WORD.findall(text))
        is_special = ("__", "constructor")
        pool = sorted(name for name in declared if 2 <= counts[name] <= MOST_USES_OF_A_NAME and not name.startswith(is_special))
        return set(self.chance.choices(pool, [counts[name] ** 0.5 for name in pool], k=NAMES_DRAWN))

    def meant_by(self, use: Use) -> set[str]:
        """Empty for a local, and for what is a library's."""
        return {key for key in map(self.key_at, use.targets) if key}

    def definitions(self, uses: list[Use]) -> Iterator[Verdict]:
        for use in self.chance.sample(uses, min(USES_ASKED, len(uses))):
            (path, line, column), meant = use.at, self.meant_by(use)
            found = self.client.call("find_definition", path=path, line=line, column=column)["definitions"]
            first: Json = found[0] if found else {}
            lines = [target[:2] for target in use.targets if target]
            is_right = first.get("symbolKey") in meant or (first.get("path"), first.get("line")) in lines
            is_claimed = first.get("basis") == "resolved"
            where = f"{path}:{line}:{column} {use.name} -> {use.targets[0]}"
            if meant:
                yield "first", is_right, where
                yield "resolved", is_right and is_claimed, where
            if is_claimed and (meant or first["symbolKey"].startswith("sb . ")):
                yield "sound", is_right, where

    def references(self, uses: list[Use]) -> Iterator[Verdict]:
        meant = {use.at: self.meant_by(use) for use in uses}
        used: dict[str, set[Place]] = defaultdict(set)
        for use in uses:
            for target in filter(None, use.targets):
                # A server may lead from one name to another, as from an alias or to a constructor.
                if (key := self.key_at(target)) and self.outline(target[0])[target[1:]]["displayName"].endswith(use.name):
                    used[key].add(use.at)
        for key in self.chance.sample(sorted(used), min(SYMBOLS_ASKED, len(used))):
            found = pages(self.client, "find_references", "references", symbolKey=key, take=200)
            # A server is asked at the word after the `#` of a private name.
            listed = {(one["path"], one["line"], one["column"] + ("#`#" in key)): one for one in found}
            for place in sorted(used[key]):
                yield "kept", place in listed, f"{place} {key}"
            for place, one in listed.items():
                if place in meant and one.get("basis") != "dispatch":
                    yield "clean", key in meant[place], f"{place} {key}"


def through_exports(uses: list[Use], judge: Judge) -> list[Use]:
    """A server stops at the key in `module.exports = { a }`, and asked there it goes on to the declaration."""
    onward = {use.at: use.targets for use in uses if not judge.key_at(use.at)}

    def reached(use: Use) -> list[Place | None]:
        targets = list(use.targets)
        for target in targets:
            targets += [further for further in (onward.get(target, []) if target else []) if further not in targets]
        return targets

    return [use._replace(targets=reached(use)) for use in uses]


def through_prototypes(uses: list[Use], texts: dict[str, str]) -> list[Use]:
    """Asked at a prototype, at a definition or in `typedef struct a a`, a server names the symbol's other parts."""

    def spot(place: Place) -> Place:
        is_typedef = texts.get(place[0], "\n" * place[1]).split("\n")[place[1] - 1].startswith("typedef struct")
        return (*place[:2], 0) if is_typedef else place

    onward: dict[tuple[Place, str], list[Place | None]] = defaultdict(list)
    for use in uses:
        onward[spot(use.at), use.name] += use.targets

    def reached(use: Use) -> list[Place | None]:
        further = (one for target in use.targets if target for one in onward.get((spot(target), use.name), []))
        return list(dict.fromkeys([*use.targets, *further]))

    return [use._replace(targets=reached(use)) for use in uses]


def word_at(place: Place, texts: dict[str, str]) -> str:
    word = WORD.match(texts[place[0]].split("\n")[place[1] - 1], place[2] - 1)
    return word[0] if word else ""


def verdicts_on(project: str, language: str) -> list[Verdict]:
    root = laid_out(project, language)
    paths = sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.suffix in EXTENSIONS[language])
    texts = {path: (root / path).read_text("utf-8-sig") for path in paths if not path.startswith("target/")}
    command = [PROGRAM, "mcp", "--root", str(root), "--backend", "syntax", "--format", "json"]
    with tempfile.TemporaryDirectory() as home, Client(command, root, environment(Path(home))) as client:
        judge = Judge(client)
        answered = testimony(project, root, language, texts, judge.draw_names(texts))
        if language == "javascript":
            answered = through_exports(answered, judge)
        elif language == "java":
            # jdtls leads from `A.B<T>` to `A`, and from `a::b` to the method of the interface that is wanted.
            answered = [use for use in answered if all(not at or word_at(at, texts) == use.name for at in use.targets)]
        elif language in ("c", "cpp"):
            answered = through_prototypes(answered, texts)
        uses = [use for use in answered if use.targets and use.at not in use.targets and not judge.key_at(use.at)]
        return [*judge.definitions(uses), *judge.references(uses)]


def main() -> None:
    languages = {project: language for language, projects in PROJECTS.items() for project in projects}
    print("| Project | Language |", " | ".join(MEASURES), "|\n|---|---|" + "--:|" * len(MEASURES))
    for project in sys.argv[1:] or languages:
        verdicts = verdicts_on(project, languages[project])
        for measure, _, where in (verdict for verdict in verdicts if not verdict[1]):
            print(project, measure, where, file=sys.stderr)
        outcomes = ([held for own, held, _ in verdicts if own == measure] for measure in MEASURES)
        shares = (f"{100 * sum(each) / len(each):.1f}%" if each else "none" for each in outcomes)
        print(f"| {project} | {languages[project]} |", " | ".join(shares), "|", flush=True)


if __name__ == "__main__":
    main()
