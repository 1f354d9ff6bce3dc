"""The command line of `antiphon peers`. It needs no package, so the launcher runs it before it installs any."""

import argparse
from pathlib import Path

NAMES = ("turn", "thinker", "transcribe", "speak", "ready")
NEED_CLIPS = ("turn", "transcribe")


def names(text: str) -> list[str]:
    for name in text.split(","):
        if name not in NAMES:
            raise argparse.ArgumentTypeError(f"there is no {name}; there are: {', '.join(NAMES)}")
    return text.split(",")


def existing_file(name: str) -> str:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {name}")
    return name


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="antiphon peers", add_help=False)
    parser.add_argument("clips", metavar="CLIP", type=existing_file, nargs="*")
    parser.add_argument("--only", type=names, default=list(NAMES), metavar="NAMES")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if not options.clips and set(options.only) & set(NEED_CLIPS):
        parser.error(f"{' and '.join(NEED_CLIPS)} need at least one CLIP: a spoken question, as 16-bit WAV")
    return options


if __name__ == "__main__":
    parse()
