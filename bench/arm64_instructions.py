"""Counts the arm64 instructions of one step under qemu-user, and prints Markdown.

python bench/arm64_instructions.py PROGRAM...

Each program is a build of armsrace for linux/arm64. A count is the difference between two numbers
of runs, so start-up cancels out. Go's runtime and the writing of checkpoints are left out, as their
work follows the emulator's clock.
"""

import os
import subprocess
import sys
from collections import Counter

WORK = [("testbed", "ucb(c=2)"), ("bernoulli(arms=10)", "thompson"), ("testbed", "thompson")]
RUNS, STEPS = 128, 1000
BY_THE_CLOCK = ("runtime", "internal/runtime", "encoding/gob", "reflect", "hash/crc32")


def instructions(command: list[str]) -> Counter[str]:
    """Counts by function. qemu lists a block's instructions once, and its address at each visit."""
    sizes: Counter[int] = Counter()
    visits: Counter[bytes] = Counter()
    trace = ["qemu-aarch64", "-d", "in_asm,exec,nochain", *command]
    quiet = os.environ | {"GOMAXPROCS": "1", "GOGC": "off"}
    with subprocess.Popen(trace, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=quiet) as qemu:
        assert qemu.stderr
        block = None
        for line in qemu.stderr:
            if line.startswith(b"Trace"):
                visits[line] += 1
            elif line.startswith(b"IN:"):
                block = None
            elif line.startswith(b"0x"):
                if block is None:
                    block = int(line.split(b":")[0], 16)
                    sizes[block] = 0
                sizes[block] += 1
    if qemu.returncode:
        sys.exit(f"{command} failed")
    counts: Counter[str] = Counter()
    for line, times in visits.items():
        counts[line.partition(b"] ")[2].decode().strip()] += times * sizes[int(line.split(b"/")[1], 16)]
    return counts


def per_step(program: str, env: str, agent: str) -> float:
    command = [
        program,
        "run",
        "--json",
        "--threads=1",
        f"--env={env}",
        f"--agent={agent}",
        f"--steps={STEPS}",
    ]
    few, more = (instructions([*command, f"--runs={runs}"]) for runs in (RUNS, 2 * RUNS))
    added = (more[name] - few[name] for name in more if not name.startswith(BY_THE_CLOCK))
    return sum(added) / (RUNS * STEPS)


def main(*programs: str) -> None:
    print("| arm64 instructions a step |", " | ".join(programs), "|\n|---|" + "--:|" * len(programs))
    for env, agent in WORK:
        counts = (f"{per_step(program, env, agent):,.0f}" for program in programs)
        print(f"| `{agent}` on `{env}` |", " | ".join(counts), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
