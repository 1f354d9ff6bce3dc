"""What Antiphon and a peer are both timed with."""

import statistics
import time
from collections.abc import Callable

SENTENCE = "The quick survey showed that most people in the small town would rather walk to work than take the bus."


def median_ms(work: Callable[[], object], runs: int, between: Callable[[], object] = lambda: None) -> float:
    """One more run comes first, as a warm-up. `between` follows each run, and is not timed."""
    seconds = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
        between()
    return 1000 * statistics.median(seconds[1:])
