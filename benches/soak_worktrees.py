"""Agents on stdio in several worktrees, while files are rewritten and their broker is killed again and again."""

import os
import random
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
from client import PROGRAM, Client, environment
from soak_files import FILES, content, function, path_of, prepare

CLIENTS = 16
WORKTREES = 4
KILLED_EVERY_SECONDS = 3
KILLS = 20
ENDED_WITHIN_SECONDS = 2


def marked(number: int, version: int) -> str:
    """A name that only this version declares shows whether the index is current."""
    name = f"V{number}_{version}"
    return content(number, version) + (f"func {name}() {{}}\n" if number % 2 else f"def {name}(): pass\n")


def living() -> dict[int, int]:
    """Each process with its parent."""
    rows = map(str.split, subprocess.check_output(["ps", "-eo", "pid=,ppid=,stat="], text=True).splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def family(ancestors: set[int]) -> set[int]:
    parents = living()
    while children := {pid for pid, parent in parents.items() if parent in ancestors} - ancestors:
        ancestors = ancestors | children
    return ancestors


class Soak:
    def __init__(self, trees: list[Path], home: Path) -> None:
        self.trees, self.done = trees, threading.Event()
        self.counts: Counter[str] = Counter()
        self.latencies: list[float] = []
        self.processes: set[int] = set()
        # The version that each file is known to have by now. Its remainder tells the worktree.
        self.written = {(tree, number): tree for tree in range(WORKTREES) for number in range(FILES)}
        for (tree, number), version in self.written.items():
            (trees[tree] / path_of(number)).write_text(marked(number, version))

        def start(number: int) -> Client:
            return Client([PROGRAM, "mcp"], trees[number % WORKTREES], variables)

        variables = environment(home)
        with ThreadPoolExecutor(CLIENTS + 1) as pool:
            *self.clients, self.observer = pool.map(start, range(CLIENTS + 1))
        assert len({client.call("status")["pid"] for client in self.clients}) == 1

    def work(self, seed: int) -> None:
        chance, client = random.Random(seed), self.clients[seed]
        while not self.done.is_set():
            number, is_visit = chance.randrange(FILES), chance.random() < 0.25
            tree = chance.randrange(WORKTREES) if is_visit else seed % WORKTREES
            where = {"repo": str(self.trees[tree])} if is_visit else {}
            oldest, began, kind = self.written[tree, number], time.perf_counter(), chance.random()
            if kind < 0.48:
                (part,) = client.call("get_source", name=f"F{number}", **where)["declarations"]
                version = int(re.findall(r"_ = (\d+)", part["source"])[0])
                assert part["source"] == function(number, version), part
            elif kind < 0.98:
                (hit,) = client.call("search_symbol", name=f"V{number}_", **where)["results"]
                version = int(hit["name"].split("_")[1])
            else:
                uses = client.call("find_references", name=f"F{number}", **where)["references"]
                assert uses and {use["repo"] for use in uses} == {str(self.trees[tree])}, uses
                version = oldest
            assert version >= oldest and version % WORKTREES == tree, (tree, number, oldest, version)
            self.latencies.append(time.perf_counter() - began)

    def rewrite(self) -> None:
        chance, draft = random.Random(0), self.trees[0].parent / "draft"
        while not self.done.wait(0.01):
            tree, number = chance.randrange(WORKTREES), chance.randrange(FILES)
            version = self.written[tree, number] + WORKTREES
            draft.write_text(marked(number, version))
            draft.replace(self.trees[tree] / path_of(number))
            self.written[tree, number] = version
            self.counts["files rewritten"] += 1

    def kill(self) -> None:
        for _ in range(KILLS):
            time.sleep(KILLED_EVERY_SECONDS)
            status = self.observer.call("status")
            assert status["pid"] != self.observer.process.pid, "it works alone"
            self.processes |= family({status["pid"]})
            self.counts["servers running at a kill"] += sum(bool(server["pid"]) for server in status["servers"])
            os.kill(status["pid"], signal.SIGKILL)
            self.counts["brokers killed"] += 1

    def end(self) -> set[int]:
        """Kills every client, and returns the processes that outlive them for too long."""
        everyone = [*self.clients, self.observer]
        brokers = {client.call("status")["pid"] for client in everyone}
        self.counts["brokers at the end"] = len(brokers)
        self.processes |= family(brokers)
        for client in everyone:
            client.process.kill()
            client.process.wait()
        time.sleep(ENDED_WITHIN_SECONDS)
        return self.processes & living().keys()


def run() -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CLIENTS + 2) as pool:
        trees = [Path(scratch).resolve() / f"tree{number}" for number in range(WORKTREES)]
        prepare(trees[0])
        for tree in trees[1:]:
            corpus.run("git", "worktree", "add", "-q", "--detach", tree, cwd=trees[0])
        soak, began = Soak(trees, Path(scratch) / "home"), time.monotonic()
        workers = [pool.submit(soak.rewrite), *(pool.submit(soak.work, seed) for seed in range(CLIENTS))]
        failures = [pool.submit(soak.kill).exception()]
        time.sleep(KILLED_EVERY_SECONDS)
        soak.done.set()
        failures += [worker.exception() for worker in workers]
        seconds, left = time.monotonic() - began, soak.end()
    latencies = sorted(soak.latencies)
    print(f"{len(latencies)} calls on stdio in {seconds:.0f} s: {dict(soak.counts)}")
    shares = {share: round(1000 * latencies[int(share * (len(latencies) - 1))]) for share in (0.5, 0.99, 1)}
    print("latency in ms:", shares)
    assert not any(failures), [failure for failure in failures if failure]
    assert not left and soak.counts["brokers at the end"] == 1, f"processes are left: {left}"
    assert soak.counts["servers running at a kill"], "no server is installed"
