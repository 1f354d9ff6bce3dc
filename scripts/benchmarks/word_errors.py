"""Word errors as the benchmarks count them: case and punctuation are ignored, and numbers are not normalised."""

import re


def words_of(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


def errors(reference: list[str], heard: list[str]) -> tuple[int, int]:
    """The edit distance, and how many of its edits are deletions."""
    row = [(count, 0) for count in range(len(heard) + 1)]
    for done, word in enumerate(reference, start=1):
        above, row = row, [(done, done)]
        for at, other in enumerate(heard):
            changed = (above[at][0] + (word != other), above[at][1])
            row.append(min(changed, (above[at + 1][0] + 1, above[at + 1][1] + 1), (row[at][0] + 1, row[at][1])))
    return row[-1]
