import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.tools
import pytest
from smooth import Filters


def pytest_addoption(parser):
    parser.addoption("--pool", choices=["none", "buffers", "svm"], default="none", help="where arrays come from")


@pytest.fixture(scope="session")
def queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


@pytest.fixture(scope="session")
def allocator(queue, pytestconfig):
    if pytestconfig.getoption("pool") == "buffers":
        return cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    if pytestconfig.getoption("pool") == "svm":
        return cl.tools.SVMPool(cl.tools.SVMAllocator(queue.context, queue=queue))
    return None


@pytest.fixture(scope="session")
def filters(queue):
    return Filters(queue)


@pytest.fixture
def ramp(queue, allocator):
    return cla.to_device(queue, np.arange(320, dtype=np.float32), allocator=allocator)
