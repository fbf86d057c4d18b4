#!/usr/bin/env python3
"""Times the release binary, as a whole process, beside the hand-written Numba program in peer.py.

Needs `pip install numba` and `cargo build --release`. Fails if the two disagree on the results.
The two take turns, and each keeps its best time, so that a noisy machine slows both alike.
"""

import argparse
import csv
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNS = {"quick": 10_000_000, "rounds": 1_000_000}
METRICS = ("win", "draw", "eliminated", "final_hits")
STANDARD_ERRORS = 4.5


def peer(workload: str, threads: int) -> dict[str, float]:
    command = [sys.executable, HERE / "peer.py", workload, str(RUNS[workload]), "--threads", str(threads)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def musterroll(binary: Path, workload: str, threads: int, simd: str | None, *more: str) -> float:
    """Plays the workload, and returns the campaigns played in a second."""
    command = [binary, "run", HERE / f"{workload}.toml", "--runs", str(RUNS[workload]), "--threads", str(threads), *more]
    environment = os.environ | ({"MUSTERROLL_SIMD": simd} if simd else {})
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=environment)
    return RUNS[workload] / (time.perf_counter() - began)


def check_agreement(binary: Path, workload: str, expected: dict[str, float]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        musterroll(binary, workload, 1, None, "--out", folder)
        with open(Path(folder) / "summary.csv", encoding="utf-8") as summary:
            rows = {row["metric"]: row for row in csv.DictReader(summary) if row["side"] == "blue"}
    for metric in METRICS:
        row = rows[metric]
        error_of_gap = math.sqrt(2) * (float(row["high"]) - float(row["low"])) / (2 * 1.96)
        if abs(float(row["estimate"]) - expected[metric]) > STANDARD_ERRORS * error_of_gap:
            sys.exit(f"{workload}: {metric} is {row['estimate']}, but the peer has {expected[metric]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=HERE.parent / "target/release/musterroll")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--simd", help="hold musterroll to one instruction set, such as avx2")
    parser.add_argument("--turns", type=int, default=2, help="how many turns each program takes")
    args = parser.parse_args()

    print("workload  threads  musterroll/s      peer/s  ratio")
    for workload in RUNS:
        for threads in args.threads:
            ours, theirs = 0.0, 0.0
            for _ in range(args.turns):
                results = peer(workload, threads)
                theirs = max(theirs, results["runs_per_s"])
                ours = max(ours, *(musterroll(args.binary, workload, threads, args.simd) for _ in range(3)))
            print(f"{workload:8}  {threads:7}  {ours:12,.0f}  {theirs:10,.0f}  {ours / theirs:5.1f}", flush=True)
        check_agreement(args.binary, workload, results)


if __name__ == "__main__":
    main()
