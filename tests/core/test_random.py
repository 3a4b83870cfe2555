import numpy as np
from numba import njit
from scipy import stats

from msresearch.core.kernels import random as _random
from msresearch.core.kernels.seeds import stream_key


@njit
def words(state, n):
    return np.array([_random.next_word(state) for _ in range(n)])


@njit
def bounded(key, bound, n):
    state = np.empty(4, np.uint64)
    _random.start_stream(state, key, 0, 0)
    return np.array([_random.below(state, bound) for _ in range(n)])


def test_the_generator_gives_the_outputs_of_numpys_sfc64():
    published = np.random.SFC64(0xDEADBEAF)
    state = published.state["state"]["state"].copy()
    assert np.array_equal(words(state, 1000), published.random_raw(1000))


def test_mix_gives_the_first_output_of_splitmix64():
    mix = njit(lambda word: _random.mix(word))
    assert mix(np.uint64(0x9E3779B97F4A7C15)) == 0xE220A8397B1DCDAF


def test_bounded_draws_have_no_bias_where_a_modulus_would_have_much():
    bound = 3 * 2**61  # Modulo this, the top third would get 2/8 of the draws.
    thirds = bounded(stream_key(1, "test"), bound, 30_000) // 2**61
    assert stats.chisquare(np.bincount(thirds, minlength=3)).pvalue > 1e-3
