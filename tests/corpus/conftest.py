import pytest


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given, and return the path."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
