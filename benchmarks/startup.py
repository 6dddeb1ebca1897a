"""`steward --help` against starting Python and importing the CLI library, in turns.

    python -m benchmarks.startup

Exits 1 if it takes five times as long, or more.
"""

import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

ROUNDS = 15
TARGET = 5
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "python -c 'import typer'": [sys.executable, "-c", "import typer"],
    "steward --help": [Path(sys.executable).with_name("steward"), "--help"],
}


def cpu_seconds(command):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    rounds = [list(map(cpu_seconds, COMMANDS.values())) for _ in range(ROUNDS)]
    medians = list(map(median, zip(*rounds, strict=True)))
    for name, seconds in zip(COMMANDS, medians, strict=True):
        print(f"{name:26}{seconds * 1000:6.0f} ms")
    ratio = medians[2] / medians[1]
    print(f"Ratio {ratio:.2f}; the target is under {TARGET}.")
    sys.exit(ratio >= TARGET)


if __name__ == "__main__":
    main()
