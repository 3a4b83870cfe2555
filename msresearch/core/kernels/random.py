"""The random stream: one SFC64 generator per board, keyed by seed, purpose, index and attempt.

SFC64 is Chris Doty-Humphrey's generator from PractRand; `numpy.random.SFC64` gives the same
outputs from the same state. Everything here is a promise: a seed deals the same boards forever.
"""

import numpy as np

from msresearch.core.kernels.bits import ONE, Word, Words
from msresearch.core.kernels.jit import inline

STATE_WORDS = 4
WARM_UP = 12  # Outputs dropped after seeding, as in PractRand and NumPy.

State = tuple[Word, Word, Word, Word]

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix(word: Word) -> Word:
    """Scramble a word, one to one (the output function of SplitMix64)."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inline
def sfc64(a: Word, b: Word, c: Word, counter: Word) -> tuple[Word, Word, Word, Word, Word]:
    """Step the generator: its output, then its new state. Words may be lanes of words."""
    output = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return (
        output,
        b ^ (b >> np.uint64(11)),
        c + (c << np.uint64(3)),
        rotated + output,
        counter + ONE,
    )


@inline
def first_state(k0: Word, k1: Word, k2: Word, one: Word, index: Word, attempt: Word) -> State:
    """Give a state that no other key, index or attempt shares. Words may be lanes of words."""
    a, b, c, counter = mix(k0 + index * GOLDEN_GAMMA), k1 + attempt * GOLDEN_GAMMA, k2, one
    for _ in range(WARM_UP):
        _output, a, b, c, counter = sfc64(a, b, c, counter)
    return a, b, c, counter


@inline
def start_stream(state: Words, key: Words, index: int, attempt: int) -> None:
    """Make `state`, an array of STATE_WORDS, the stream of one board."""
    words = first_state(key[0], key[1], key[2], ONE, np.uint64(index), np.uint64(attempt))
    state[0], state[1], state[2], state[3] = words


@inline
def next_word(state: Words) -> Word:
    """Draw 64 random bits."""
    output, state[0], state[1], state[2], state[3] = sfc64(state[0], state[1], state[2], state[3])
    return output


@inline
def below(state: Words, bound: int) -> int:
    """Draw an integer from 0 to `bound` - 1, with no bias: draws past the bound are redrawn."""
    mask = np.uint64(bound - 1)
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> np.uint64(shift)
    while True:
        draw = next_word(state) & mask
        if draw < np.uint64(bound):
            return np.int64(draw)  # type: ignore[return-value]


@inline
def unit_float(state: Words) -> float:
    """Draw a multiple of 2**-53 from [0, 1)."""
    return (next_word(state) >> np.uint64(11)) * 2.0**-53
