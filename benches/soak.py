"""Many clients call one broker on loopback while files are rewritten, branches switched and servers killed.
Then soak_worktrees.py kills the broker itself.

python3 benches/soak.py [CALLS]    needs Linux, git, gopls and ty
"""

import http.client
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
import soak_worktrees
from client import PROGRAM, Json, environment, memory_megabytes
from soak_files import FILES, content, function, path_of, prepare

CLIENTS = 32
# git removes a file before it writes the other branch's, and a killed server is down for a moment.
EXPECTED_ERRORS = {"symbol_not_found", "file_not_found", "backend_unavailable", "invalid_arguments"}


class Soak:
    def __init__(self, root: Path, home: Path) -> None:
        self.root, self.done = root, threading.Event()
        self.versions = {number: {0, 1} for number in range(FILES)}
        self.counts: Counter[str] = Counter()
        self.latencies: list[float] = []
        self.samples: list[tuple[int, float, int, int]] = []
        command = [PROGRAM, "mcp", "--http", "127.0.0.1:0"]
        self.endpoint = subprocess.Popen(command, cwd=root, env=environment(home), stderr=subprocess.PIPE, text=True)
        assert self.endpoint.stderr
        self.address = self.endpoint.stderr.readline().split("/")[2]
        threading.Thread(target=self.endpoint.stderr.read, daemon=True).start()

    def call(self, connection: http.client.HTTPConnection, tool: str, arguments: Json) -> Json:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        connection.request(
            "POST",
            "/mcp",
            json.dumps(body),
            {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"},
        )
        return dict(json.load(connection.getresponse())["result"]["structuredContent"])

    def client(self, seed: int, calls: int) -> None:
        chance, connection = random.Random(seed), http.client.HTTPConnection(self.address, timeout=120)
        for _ in range(calls):
            number = chance.randrange(FILES)
            name, path = f"F{number}", path_of(number)
            mix: list[tuple[int, str, Json]] = [
                (40, "get_source", {"name": name}),
                (20, "search_symbol", {"name": name, "match": chance.choice(["exact", "prefix", "fuzzy"])}),
                (20, "documentSymbols", {"path": path}),
                (6, "search_text", {"pattern": name + "("}),
                (5, "find_definition", {"path": path, "line": 2 + number % 2, "name": name}),
                (4, "find_references", {"name": name, "relation": "callers"}),
                (3, "status", {}),
                (2, "changed_symbols", {}),
            ]
            _, tool, arguments = chance.choices(mix, [weight for weight, _, _ in mix])[0]
            began = time.perf_counter()
            reply = self.call(connection, tool, arguments)
            self.latencies.append(time.perf_counter() - began)
            self.counts[reply.get("errorCode", "answered")] += 1
            assert "error" not in reply or reply["errorCode"] in EXPECTED_ERRORS, reply
            for part in reply.get("declarations", []):
                version = int(re.findall(r"_ = (\d+)", part["source"])[0])
                assert version in self.versions[number] and part["source"] == function(number, version), part
                self.counts["sources checked"] += 1

    def disturb(self) -> None:
        chance, connection = random.Random(0), http.client.HTTPConnection(self.address, timeout=120)
        version, last_switch, last_kill = 1, time.monotonic(), time.monotonic()
        while not self.done.wait(0.02):
            version, number = version + 1, chance.randrange(FILES)
            self.versions[number].add(version)
            (self.root.parent / "draft").write_text(content(number, version))
            (self.root.parent / "draft").replace(self.root / path_of(number))
            self.counts["files rewritten"] += 1
            if time.monotonic() > last_switch + 2:
                corpus.run("git", "checkout", "-qf", f"v{self.counts['branch switches'] % 2}", cwd=self.root)
                self.counts["branch switches"] += 1
                last_switch = time.monotonic()
            if time.monotonic() > last_kill + 10:
                pids = [server["pid"] for server in self.call(connection, "status", {})["servers"] if server["pid"]]
                for pid in pids[self.counts["servers killed"] % 2 :][:1]:
                    os.kill(pid, signal.SIGKILL)
                    self.counts["servers killed"] += 1
                last_kill = time.monotonic()

    def sample(self) -> None:
        pid = self.call(http.client.HTTPConnection(self.address, timeout=120), "status", {})["pid"]
        both = (pid, self.endpoint.pid)
        while not self.done.wait(0.25):
            children = subprocess.run(
                ["ps", "-o", "pid=", "--ppid", str(pid)], check=False, capture_output=True
            ).stdout.split()
            self.samples.append(
                (
                    len(self.latencies),
                    sum(memory_megabytes(one, "VmRSS") for one in both),
                    sum(len(os.listdir(f"/proc/{one}/fd")) for one in both),
                    len(children),
                )
            )


def over_http(calls: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(CLIENTS + 2) as pool:
        prepare(Path(scratch) / "soak")
        soak, began = Soak(Path(scratch) / "soak", Path(scratch) / "home"), time.monotonic()
        helpers = [pool.submit(soak.disturb), pool.submit(soak.sample)]
        try:
            list(pool.map(soak.client, range(CLIENTS), [calls // CLIENTS] * CLIENTS))
        finally:
            soak.done.set()
            failures = [helper.exception() for helper in helpers]
            soak.endpoint.terminate()
        assert failures == [None, None] and soak.endpoint.wait(30) == 0, failures
    latencies = sorted(soak.latencies)
    print(f"{len(latencies)} calls over HTTP in {time.monotonic() - began:.0f} s: {dict(soak.counts)}")
    print(
        "latency in ms:",
        {share: round(1000 * latencies[int(share * (len(latencies) - 1))]) for share in (0.5, 0.99, 1)},
    )
    assert soak.counts["servers killed"] and soak.counts["sources checked"], (
        "the run was too short, or no server is installed"
    )
    for column, (name, slack) in enumerate([("memory, MB", 10), ("descriptors", 24), ("child processes", 8)], 1):
        peaks = [
            max(sample[column] for sample in soak.samples if 4 * sample[0] // (len(latencies) + 1) == quarter)
            for quarter in range(4)
        ]
        print(f"{name}, peak in each quarter:", [round(peak) for peak in peaks])
        assert peaks[3] <= 1.1 * max(peaks[:2]) + slack, f"{name} did not level off"


if __name__ == "__main__":
    over_http(int(sys.argv[1]) if sys.argv[1:] else 20_000)
    soak_worktrees.run()
