import pytest
from support import library_named


@pytest.fixture(params=["numpy-cpu", "jax-cpu", "torch-cpu", "torch-cuda", "cupy-cuda", "jax-cuda"])
def library(request):
    return library_named(request.param)


@pytest.fixture
def mutable_library(library):
    if not library.is_mutable:
        pytest.skip("its arrays cannot be written")
    return library
