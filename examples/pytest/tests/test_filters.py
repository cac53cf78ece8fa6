"""Each of these passes without clsan, as tests that are not strict enough do."""

import numpy as np


def test_scaling(filters, ramp):
    assert np.array_equal(filters.scaled(ramp, 2).get(), 2 * ramp.get())


def test_differences(filters, ramp):
    assert np.all(filters.differences(ramp).get()[:-1] == 1)


def test_scaling_by_zero(filters, ramp):
    assert not filters.scaled(ramp, 0).get().any()


def test_total(filters, ramp):
    assert filters.total([ramp, ramp]).get().shape == ramp.shape


def test_mirroring(filters, ramp):
    assert filters.mirrored(ramp).get().shape == ramp.shape


def test_scaling_twice(filters, ramp):
    assert np.array_equal(filters.scaled(filters.scaled(ramp, 2), 0.5).get(), ramp.get())
