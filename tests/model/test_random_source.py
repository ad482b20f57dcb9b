from collections import Counter

import pytest

from markov.model.random_source import RandomSource


class EveryByte(RandomSource):
    """Its batches go through all the bytes in turn."""

    batches = 0

    def getrandbits(self, bits):
        if bits < 1024:
            return 0
        self.batches += 1
        return int.from_bytes(bytes(range(256))[self.batches % 2 :: 2])


@pytest.mark.parametrize("weights", [1, 6, 100, 255, 256, (1, 2, 2, 1), (0, 3, 0, 4), (200, 1)])
def test_the_bytes_of_a_batch_give_each_face_exactly_its_share(weights):
    source, each = EveryByte(0), (1,) * weights if isinstance(weights, int) else weights
    source.face(weights)  # the first is thrown by itself
    times = 256 // sum(each)
    thrown = Counter(source.face(weights) for _ in range(3 * times * sum(each)))
    assert thrown == {face: 3 * times * weight for face, weight in enumerate(each) if weight}


@pytest.mark.parametrize("weights", [6, 10**30, (1, 2), (10**30, 10**30)])
def test_a_state_that_is_put_back_gives_the_same_throws(weights):
    source = RandomSource(1)
    source.face(weights), source.face(weights)
    state = source.getstate()
    first = [source.face(weights) for _ in range(300)]
    source.setstate(state)
    assert [source.face(weights) for _ in range(300)] == first
    assert len(set(first)) > 1
