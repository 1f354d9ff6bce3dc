"""Measures Antiphon beside its peers on this machine's CPU, with the same models. Keep the machine idle meanwhile."""

import argparse
import dataclasses
import json
import signal
import subprocess
import sys

import arguments
from comparisons import COMPARISONS, Figure
from live_turn import cpu_ticks, read_clip, steal_percent

MOST_STEAL_PERCENT = 15


def line(figure: Figure, peer: str) -> str:
    ours = f"{figure.name:<26}{figure.antiphon:>9.1f} {figure.unit:<9}"
    return f"{ours}{peer:>15}{figure.peer:>9.1f}   ratio {figure.antiphon / figure.peer:.2f}" if figure.peer else ours


def main() -> None:
    options = arguments.parse()
    try:
        for clip in options.clips:
            read_clip(clip)
    except argparse.ArgumentTypeError as error:
        sys.exit(f"antiphon: {error}")
    # Unwinds as Ctrl-C does, which stops the server that is running.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))

    results = {}
    for name in options.only:
        measure, peer = COMPARISONS[name]
        print(f"Measuring {name}...", file=sys.stderr)
        ticks = cpu_ticks()
        try:
            figures = measure(options.clips)
        except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
            sys.exit(f"antiphon: {name}: {error}")
        withheld = steal_percent(ticks)
        if withheld > MOST_STEAL_PERCENT:
            sys.exit(f"antiphon: {name}: the hypervisor withheld {withheld}% of the CPU, so the figures are discarded")
        results[name] = {"cpu_steal_percent": withheld, "figures": [dataclasses.asdict(figure) for figure in figures]}
        if not options.json:
            print(*(line(figure, peer) for figure in figures), sep="\n", flush=True)
    if options.json:
        print(json.dumps(results))


if __name__ == "__main__":
    main()
