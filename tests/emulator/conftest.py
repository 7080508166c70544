import pytest

from support import MANIFEST


@pytest.fixture
def wiki(wiki):
    wiki.edit(MANIFEST, "targets: [sm_90a]", "targets: [sm_90a, sm_100a]")
    return wiki
