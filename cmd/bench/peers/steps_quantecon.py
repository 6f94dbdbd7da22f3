# Seconds for 1e7 steps of quantecon simulate_indices on a dense chain, after JIT warm-up; check = 1e6 * the mean state.
# Usage: steps_quantecon.py N
import time
import numpy as np
import quantecon
from common import arg
from gen_counts import counts

steps = 10**7
c = np.array(counts(int(arg(1, 10))), dtype=float)
chain = quantecon.MarkovChain(c / c.sum(axis=1, keepdims=True))
rng = np.random.default_rng(1)
chain.simulate_indices(1000, init=0, random_state=rng)
start = time.perf_counter()
path = chain.simulate_indices(steps, init=0, random_state=rng)
seconds = time.perf_counter() - start
print(f"seconds={seconds:.5f} {1e6 * path.mean():.0f}")
