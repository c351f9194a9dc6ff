"""Real code from the package registries, as git repositories with one commit for each release."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "symbroker-benches"

# name: (registry, package, the folder to keep, releases from old to new)
CORPORA = {
    "django": ("sdist", "django", "", ["5.2.7"]),
    "django-releases": ("wheel", "django", "django", ["5.1.4", "5.2.7"]),
    "effect": ("npm", "effect", "src", ["3.18.4"]),
    "tokio": ("crates", "tokio", "", ["1.47.1"]),
    "go-net": ("conda", "go", "src/net", ["1.26"]),
    "django-package": ("wheel", "django", "", ["5.2.7"]),
    "rich": ("wheel", "rich", "", ["14.1.0"]),
    "werkzeug": ("wheel", "werkzeug", "", ["3.1.3"]),
    "jinja": ("wheel", "jinja2", "", ["3.1.6"]),
    "rxjs": ("npm", "rxjs", "src/internal", ["7.8.2"]),
    "query-core": ("npm", "@tanstack/query-core", "src", ["5.90.2"]),
    "mobx": ("npm", "mobx", "src", ["6.13.7"]),
    "three": ("npm", "three", "src", ["0.160.0"]),
    "eslint": ("npm", "eslint", "lib", ["8.57.0"]),
    "clap": ("crates", "clap_builder", "", ["4.5.48"]),
    "toml_edit": ("crates", "toml_edit", "", ["0.22.27"]),
    "regex-automata": ("crates", "regex-automata", "", ["0.4.9"]),
    "go-tools": ("conda", "go", "src/cmd/vendor/golang.org/x/tools", ["1.26"]),
    "go-mod": ("conda", "go", "src/cmd/vendor/golang.org/x/mod", ["1.26"]),
    "pprof": ("conda", "go", "src/cmd/vendor/github.com/google/pprof", ["1.26"]),
    "pythonnet": ("sdist", "pythonnet", "src/runtime", ["3.0.5"]),
    "protobuf": ("crates", "protobuf-src", "protobuf/csharp/src/Google.Protobuf", ["2.1.1+27.1"]),
    "protobuf-java": ("crates", "protobuf-src", "protobuf/java/core/src/main/java", ["2.1.1+27.1"]),
    "jpype": ("sdist", "jpype1", "native/java", ["1.5.2"]),
    "libwebp": ("crates", "libwebp-sys", "vendor", ["0.13.3"]),
    "lua": ("crates", "lua-src", "lua-5.4.7", ["547.0.0"]),
    "zxing": ("crates", "zxing-cpp", "core/src", ["0.4.1"]),
}


def run(*command: object, cwd: Path) -> None:
    subprocess.run([str(word) for word in command], cwd=cwd, check=True, stdout=subprocess.DEVNULL)


def commit(repository: Path, message: str) -> None:
    run("git", "add", "-A", cwd=repository)
    # A repack in the background would be timed with whatever comes next.
    settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    run("git", *settings, "commit", "-qm", message, cwd=repository)


def unpack(registry: str, package: str, release: str, scratch: Path) -> Path:
    """Downloads one release into `scratch`, and returns its top folder."""
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", f"{package}=={release}"]
    if registry == "wheel":
        run(*download, "--only-binary=:all:", cwd=scratch)
        shutil.unpack_archive(next(scratch.glob("*.whl")), scratch / "package", "zip")
        return scratch / "package"
    if registry == "sdist":
        run(*download, f"--no-binary={package}", cwd=scratch)
        shutil.unpack_archive(next(scratch.glob("*.tar.gz")), scratch)
        return scratch / f"{package}-{release}"
    if registry == "npm":
        run("npm", "pack", "--silent", f"{package}@{release}", cwd=scratch)
        shutil.unpack_archive(next(scratch.glob("*.tgz")), scratch)
        return scratch / "package"
    if registry == "crates":
        run("cargo", "info", "--quiet", f"{package}@{release}", cwd=scratch)
        shutil.unpack_archive(
            next(Path.home().glob(f".cargo/registry/cache/*/{package}-{release}.crate")), scratch, "gztar"
        )
        return scratch / f"{package}-{release}"
    run(
        "micromamba",
        "create",
        "-qy",
        "--no-deps",
        "-p",
        scratch / "env",
        "-c",
        "conda-forge",
        f"{package}={release}",
        cwd=scratch,
    )
    return scratch / "env" / package


def build(name: str) -> Path:
    registry, package, folder, releases = CORPORA[name]
    repository, draft = CACHE / name, CACHE / f"{name}.draft"
    if repository.exists():
        return repository
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    run("git", "init", "-q", cwd=draft)
    for release in releases:
        run("git", "rm", "-rq", "--ignore-unmatch", ".", cwd=draft)
        with tempfile.TemporaryDirectory() as scratch:
            top = unpack(registry, package, release, Path(scratch))
            # With the archive's timestamps, git would take an edited file of equal size for unchanged.
            shutil.copytree(top / folder, draft / folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        commit(draft, release)
    return draft.rename(repository)
