import pytest
from browser import chromium  # noqa: F401
from visiting import Visit, built, hosted


@pytest.fixture(scope="session")
def book_site(tmp_path_factory):
    return built(tmp_path_factory.mktemp("site"))


@pytest.fixture
def host(book_site):
    with hosted(book_site) as server:
        yield server


@pytest.fixture
def visit(browser, host):
    return Visit(browser, host.address)
