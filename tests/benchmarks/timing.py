"""What every benchmark shares: one thread, best-of timing, peak memory and a Markdown table."""

import time
import tracemalloc

from threadpoolctl import threadpool_limits


def seconds(job, *, budget=1.0):
    """The least CPU time of one call on one thread, over as many calls as fit the budget."""
    with threadpool_limits(1):
        best = spent = _batch(job, 1)
        if spent > 3 * budget:
            return spent
        calls = max(1, int(0.01 / max(_batch(job, 1), 1e-6)))
        spent = 0.0
        while spent < budget:
            taken = _batch(job, calls)
            best, spent = min(best, taken / calls), spent + taken
    return best


def _batch(job, calls):
    start = time.process_time()
    for _ in range(calls):
        job()
    return time.process_time() - start


def peak_megabytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def table(title, header, rows):
    """Print each row as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
