"""The repository that the soaks rewrite."""

from pathlib import Path

import corpus

FILES = 200


def path_of(number: int) -> str:
    return f"p{number % 10}/f{number}.{'go' if number % 2 else 'py'}"


def function(number: int, version: int) -> str:
    """Its length and its place change with the version, so text cut at another version's offsets would show."""
    if number % 2:
        return f"func F{number}() {{\n" + f"\t_ = {version}\n" * (1 + version % 5) + f"\tF{(number + 10) % FILES}()\n}}"
    return f"def F{number}():\n" + f"    _ = {version}\n" * (1 + version % 5) + f"    F{number}()"


def content(number: int, version: int) -> str:
    opening = f"package p{number % 10}\n// {'é' * (version % 37)}\n" if number % 2 else f"# {'é' * (version % 37)}\n"
    return opening + function(number, version) + "\n"


def prepare(root: Path) -> None:
    root.mkdir()
    corpus.run("git", "init", "-q", cwd=root)
    (root / "go.mod").write_text("module soak\ngo 1.22\n")
    for version in (0, 1):
        corpus.run("git", "checkout", "-qb", f"v{version}", cwd=root)
        for number in range(FILES):
            (root / path_of(number)).parent.mkdir(exist_ok=True)
            (root / path_of(number)).write_text(content(number, version))
        corpus.commit(root, f"v{version}")
