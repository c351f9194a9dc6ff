"""What a language's own tools say each use of some names means. symbroker has no part in their answers."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

from client import Json, environment
from corpus import CACHE, run

# A path, and a line and a column from 1.
Place = tuple[str, int, int]
WORD = re.compile(r"[\w$]+")
SERVERS: dict[str, tuple[list[str], Json]] = {
    "python": (["ty", "server"], {}),
    "typescript": (["tsc", "--lsp", "--stdio"], {}),
    "javascript": (["tsc", "--lsp", "--stdio"], {}),
    "go": (["gopls"], {}),
    "rust": (["rust-analyzer"], {"cargo": {"features": "all"}, "checkOnSave": False}),
    "java": (["jdtls", "-data", "{data}"], {}),
    "c": (["clangd", "--log=error"], {}),
    "cpp": (["clangd", "--log=error"], {}),
}
# What a server's message holds once it has read the whole project.
READY = {"rust": '"quiescent": true', "java": '"ServiceReady"', "c": '"kind": "end"', "cpp": '"kind": "end"'}


class Use(NamedTuple):
    name: str
    at: Place
    # None for one outside the root.
    targets: list[Place | None]


class Server:
    def __init__(self, root: Path, language: str) -> None:
        command, options = SERVERS[language]
        self.process = subprocess.Popen(
            [word.format(data=CACHE / "witness-home" / root.relative_to(CACHE).parts[0]) for word in command],
            cwd=root,
            env=environment(CACHE / "witness-home"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.last_id = 0
        self.request(
            "initialize",
            processId=None,
            rootUri=root.as_uri(),
            workspaceFolders=[{"uri": root.as_uri(), "name": root.name}],
            capabilities={"experimental": {"serverStatusNotification": True}, "window": {"workDoneProgress": True}},
            initializationOptions=options,
        )
        self.send(method="initialized", params={})

    def wait_for(self, words: str) -> None:
        while words not in json.dumps(self.receive()):
            pass

    def send(self, **message: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        output = self.process.stdout
        assert output
        length = re.search(rb"Content-Length: (\d+)", b"".join(iter(lambda: output.readline().strip(), b"")))
        assert length, "the server has gone"
        message: Json = json.loads(output.read(int(length[1])))
        if "method" in message and "id" in message:
            items = (message.get("params") or {}).get("items")
            self.send(id=message["id"], result=items and [None for _ in items])
        return message

    def request(self, method: str, **params: object) -> Any:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        while "method" in (message := self.receive()) or message.get("id") != self.last_id:
            pass
        return message.get("result")


def place_of(location: Json, root: Path) -> Place | None:
    file = Path(unquote(urlparse(location.get("targetUri") or location["uri"]).path))
    start = (location.get("targetSelectionRange") or location["range"])["start"]
    if not file.is_relative_to(root):
        return None
    return file.relative_to(root).as_posix(), start["line"] + 1, start["character"] + 1


def ask_server(root: Path, language: str, texts: dict[str, str], names: set[str]) -> Iterator[Use]:
    server, awaited = Server(root, language), READY.get(language)
    try:
        for path, text in texts.items():
            words = [
                (word[0], number, len(line[: word.start()].encode("utf-16-le")) // 2)
                for number, line in enumerate(text.split("\n"))
                for word in WORD.finditer(line)
                if word[0] in names
                and not line.lstrip().startswith(("//", "*", "/*", "# "))
                and " // " not in line[: word.start()]
            ]
            document = {"uri": (root / path).as_uri()}
            if words:
                opened = {**document, "languageId": language, "version": 1, "text": text}
                server.send(method="textDocument/didOpen", params={"textDocument": opened})
                # clangd starts to index only when a file is opened.
                if awaited:
                    server.wait_for(awaited)
                    awaited = None
            for name, line, column in words:
                place = {"textDocument": document, "position": {"line": line, "character": column}}
                # In a comment or in code that it skips, clangd guesses by the name. This says if it parsed the word.
                if language in ("c", "cpp") and not server.request("textDocument/symbolInfo", **place):
                    continue
                found = server.request("textDocument/definition", **place) or []
                targets = [place_of(location, root) for location in (found if isinstance(found, list) else [found])]
                yield Use(name, (path, line + 1, column + 1), targets)
    finally:
        server.process.kill()


def ask_roslyn(root: Path, paths: list[str], names: set[str]) -> Iterator[Use]:
    """Calls the SDK's compiler itself, since a project file would need NuGet."""
    home, program = CACHE / "dotnet/lib/dotnet", CACHE / "roslyn/witness.dll"
    if not home.exists():
        run("micromamba", "create", "-qy", "-p", CACHE / "dotnet", "-c", "conda-forge", "dotnet-sdk=10.0", cwd=CACHE)
    dotnet = ["env", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", str(home / "dotnet")]
    compiler = next(home.glob("sdk/*/Roslyn/bincore"))
    framework = next(home.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    program.parent.mkdir(exist_ok=True)
    shutil.copyfile(compiler / "csc.runtimeconfig.json", program.with_suffix(".runtimeconfig.json"))
    roslyn = [shutil.copy(compiler / f"Microsoft.CodeAnalysis{part}.dll", program.parent) for part in ("", ".CSharp")]
    references = [f"-r:{path}" for path in (*roslyn, *framework.glob("*.dll"))]
    source = Path(__file__).with_name("witness.cs")
    run(*dotnet, compiler / "csc.dll", "-nologo", f"-out:{program}", *references, source, cwd=CACHE)
    question = json.dumps({"framework": str(framework), "paths": paths, "names": sorted(names)})
    answer = subprocess.run([*dotnet, program], cwd=root, input=question, text=True, check=True, stdout=subprocess.PIPE)
    return map(parsed, map(json.loads, answer.stdout.splitlines()))


def parsed(row: list[Any]) -> Use:
    name, at, targets = row
    return Use(name, tuple(at), [target and tuple(target) for target in targets])


def testimony(project: str, root: Path, language: str, texts: dict[str, str], names: set[str]) -> list[Use]:
    """It is kept, and asked for again only when the names differ."""
    file = CACHE / "witness" / f"{project}.json"
    if not file.exists() or json.loads(file.read_text())["names"] != sorted(names):
        uses = ask_roslyn(root, list(texts), names) if language == "csharp" else ask_server(root, language, texts, names)
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps({"names": sorted(names), "uses": list(uses)}))
    return [parsed(row) for row in json.loads(file.read_text())["uses"]]
