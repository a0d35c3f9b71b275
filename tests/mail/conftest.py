import socket

import pytest


@pytest.fixture
def trust(tmp_path, monkeypatch):
    def trust(server):
        (tmp_path / "trusted.pem").write_bytes(server.certificate)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))

    return trust


@pytest.fixture
def no_connection(monkeypatch):
    for name in ("create_connection", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("it tried to connect"))


@pytest.fixture
def silent_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
