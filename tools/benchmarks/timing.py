import time


def rate(work, items, clock=time.process_time, repeats=3):
    """Items a CPU second: the best of a few runs, after one that may compile."""
    work()
    seconds = []
    for _ in range(repeats):
        began = clock()
        work()
        seconds.append(clock() - began)
    return items / min(seconds)
