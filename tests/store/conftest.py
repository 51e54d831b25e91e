import numpy as np
import pytest

from lookalike import Collection


@pytest.fixture
def fresh(tmp_path_factory):
    """Index a folder into an empty store of its own."""

    def index(folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LOOKALIKE_HOME", str(tmp_path_factory.mktemp("fresh")))
            collection = Collection(folder, profile="classic")
        collection.update()
        return collection

    return index


@pytest.fixture
def assert_same():
    def compare(first, second):
        np.testing.assert_equal(first.export(), second.export())

    return compare
