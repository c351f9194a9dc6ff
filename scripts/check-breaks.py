#!/usr/bin/env python3
"""Checks the verdicts in tests/breaks against the languages' own compilers and interpreters.

    scripts/check-breaks.py [LANGUAGE...]

A case's caller must pass against `before`, and `after` must pass alone. Against `after` the caller must fail for `yes`
and pass for `no`. install-servers.sh and install-compilers.sh install the tools.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Compiler(NamedTuple):
    # Run by sh, in a folder that has the library and a `caller` with the same extension.
    command: str
    # For a compiler that is slow to start: it is run above all the folders, and this finds the folder of each error.
    error: str = ""
    # What keeps the folders' names apart in such a run. `@` is the folder.
    library_head: str = ""
    caller_head: str = ""


FILE_ERROR = r"^(\w+)/.*: error"
CSC = "csc -nologo -target:library -warn:0"
DART_ROOT = 'import "lib.dart"; import "caller.dart"; void main() {}'
# Zig analyses only what is referred to.
ZIG_ROOT = """comptime { _ = @import("caller.zig"); const lib = @import("lib.zig");
for (@typeInfo(lib).@"struct".decls) |decl| _ = &@field(lib, decl.name); }"""
COMPILERS = {
    "rust": Compiler(
        "rustc --edition 2024 --crate-type lib --emit metadata -A warnings lib.rs &&"
        " rustc --edition 2024 --crate-type lib --emit metadata -A warnings --extern lib=liblib.rmeta caller.rs"
    ),
    "go": Compiler("go tool compile -p lib lib.go && if [ -s caller.go ]; then go tool compile -I . caller.go; fi"),
    "python": Compiler('"$PYTHON" -S lib.py && "$PYTHON" -S caller.py'),
    "typescript": Compiler("tsc --noEmit --strict --target es2022 --pretty false */*.ts", FILE_ERROR),
    "javascript": Compiler("""echo '{"type": "module"}' >package.json && node --import ./lib.js caller.js"""),
    "java": Compiler("javac -cp out -d out */*.java", FILE_ERROR, "package @.lib;", "package @; import @.lib.*;"),
    "csharp": Compiler(
        f"{CSC} -out:Lib.dll */Lib.cs && {CSC} -r:Lib.dll */caller.cs", FILE_ERROR, *["namespace @;"] * 2
    ),
    "c": Compiler("gcc -std=c17 -fsyntax-only -Werror=incompatible-pointer-types -Werror=implicit lib.h caller.h"),
    "cpp": Compiler("g++ -std=c++20 -fsyntax-only lib.hpp caller.hpp"),
    "kotlin": Compiler("kotlinc -nowarn -d out */*.kt", FILE_ERROR, *["package @"] * 2),
    "php": Compiler("php -n lib.php && php -n caller.php"),
    "ruby": Compiler("ruby --disable-gems -r ./lib.rb caller.rb"),
    "scala": Compiler("scalac -color:never */*.scala", r"^-- .*Error: (\w+)/", *["package @"] * 2),
    "dart": Compiler(f"echo '{DART_ROOT}' >root.dart && dart --suppress-analytics compile kernel root.dart"),
    "zig": Compiler(f"echo '{ZIG_ROOT}' >root.zig && zig build-obj -fno-emit-bin --global-cache-dir .. root.zig"),
    "lua": Compiler("lua5.4 -l lib caller.lua"),
    "elixir": Compiler("elixir -r lib.ex caller.ex"),
    # A function that is gone must not look like a tool that is missing.
    "bash": Compiler("bash -eu lib.sh && { bash -eu caller.sh || exit 1; }"),
}
ENVIRONMENT = {"PYTHON": sys.executable, "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "GOTOOLCHAIN": "local", "GOPROXY": "off"}
CASE = re.compile(r"((yes|maybe|no) \S+: .+)\n--- before\n((?s:.*))--- after\n((?s:.*))--- caller\n((?s:.+))")


def run(command: str, folder: Path) -> str:
    """Returns what the command printed if it failed, and otherwise nothing."""
    done = subprocess.run(
        command, shell=True, check=False, cwd=folder, env=os.environ | ENVIRONMENT, capture_output=True, text=True
    )
    if done.returncode in (126, 127):
        sys.exit(f"cannot run `{command}`:\n{done.stderr}")
    return f"{done.stdout}{done.stderr}exit status {done.returncode}" if done.returncode else ""


def failures(compiler: Compiler, root: Path) -> dict[str, str]:
    """Returns the errors of each folder in `root` that has any."""
    folders = {folder.name for folder in root.iterdir()}
    if not compiler.error:
        return {name: output for name in folders if (output := run(compiler.command, root / name))}
    failed: dict[str, str] = {}
    # One folder's error can stop a compiler before it reaches another's, so only a clean run shows that the rest pass.
    while output := run(compiler.command, root):
        found = {match[1]: line for line in output.splitlines() if (match := re.match(compiler.error, line))}
        if not found or not found.keys() <= folders:
            sys.exit(f"`{compiler.command}` failed outside the cases:\n{output}")
        for name in found:
            shutil.rmtree(root / name)
        failed |= found
    return failed


def check(language: str, root: Path) -> bool:
    compiler = COMPILERS[language]
    source = Path(__file__).resolve().parent.parent / "tests" / "breaks" / f"{language}.txt"
    first, *texts = re.split(r"^=== ", source.read_text(), flags=re.MULTILINE)
    file = Path(first.removeprefix("#!").strip())
    expected = []
    for number, text in enumerate(texts):
        if not (case := CASE.fullmatch(text)):
            sys.exit(f"{source.name}: malformed case: {text}")
        heading, verdict, before, after, caller = case.groups()
        for side, library, user, passes in (
            ("before", before, caller, True),
            ("alone", after, "", True),
            ("after", after, caller, {"yes": False, "maybe": None, "no": True}[verdict]),
        ):
            folder = root / f"{side}{number}"
            folder.mkdir()
            for name, head, code in (
                (file, compiler.library_head, library),
                (file.with_stem("caller"), compiler.caller_head, user),
            ):
                (folder / name).write_text(f"{head.replace('@', folder.name)}\n{code}" if head else code)
            expected.append((heading, side, folder.name, passes))
    failed = failures(compiler, root)
    wrong = [
        f"{source.name}: {heading} ({side}): {failed.get(name, 'passes, but should fail')}"
        for heading, side, name, passes in expected
        if passes == (name in failed)
    ]
    print(*wrong, f"{language}: {len(texts)} cases, {len(wrong)} wrong", sep="\n", flush=True)
    return bool(texts) and not wrong


def main() -> int:
    languages = sys.argv[1:] or list(COMPILERS)
    if not set(languages) <= COMPILERS.keys():
        sys.exit(f"usage: check-breaks.py [{'|'.join(COMPILERS)}]...")
    status = 0
    for language in languages:
        with tempfile.TemporaryDirectory(prefix="breaks") as root:
            status |= not check(language, Path(root))
    return status


if __name__ == "__main__":
    sys.exit(main())
