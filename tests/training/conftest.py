"""PyTorch is imported inside the fixtures, because the tests of the linear recipes run without it."""

import pytest


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    import torch

    from tests.training import tiny

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield tiny.write_base_model(tmp_path_factory.mktemp("base"))
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    from tests.training import tiny

    return tiny.write_release(tmp_path_factory.mktemp("release"))
