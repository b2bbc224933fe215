import pytest
from support import twin


@pytest.fixture(scope="session")
def rust(tmp_path_factory):
    """A folder of what the Rust program in `twin/` has just written."""
    folder = tmp_path_factory.mktemp("rust")
    twin("write", folder)
    return folder
