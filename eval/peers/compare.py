"""Measures Antiphon beside its peers on this machine's CPU, with the same models. Keep the machine idle meanwhile."""

import argparse
import dataclasses
import json
import subprocess
import sys

from comparisons import COMPARISONS, NEED_CLIPS, Figure
from live_turn import cpu_ticks, read_clip, steal_percent

MOST_STEAL_PERCENT = 15


def names(text: str) -> list[str]:
    for name in text.split(","):
        if name not in COMPARISONS:
            raise argparse.ArgumentTypeError(f"there is no {name}; there are: {', '.join(COMPARISONS)}")
    return text.split(",")


def readable_clip(name: str) -> str:
    read_clip(name)
    return name


def line(figure: Figure, peer: str) -> str:
    ours = f"{figure.name:<26}{figure.antiphon:>9.1f} {figure.unit:<9}"
    return f"{ours}{peer:>15}{figure.peer:>9.1f}   ratio {figure.antiphon / figure.peer:.2f}" if figure.peer else ours


def main() -> None:
    parser = argparse.ArgumentParser(prog="antiphon peers", description=__doc__)
    parser.add_argument("clips", metavar="CLIP", type=readable_clip, nargs="*", help="a spoken question, as 16-bit WAV")
    parser.add_argument("--only", type=names, default=list(COMPARISONS), help=f"some of {','.join(COMPARISONS)}")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if not options.clips and set(options.only) & set(NEED_CLIPS):
        parser.error(f"{' and '.join(NEED_CLIPS)} need at least one CLIP")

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
