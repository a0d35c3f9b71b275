"""The real server on loopback, where 127.0.0.2 plays the proxy and 127.0.0.1 anybody else."""

import re

import httpx2

SITE = "https://devis.example.org"
PROXY = "127.0.0.2"


def test_the_deployment_check_is_clean(installation):
    installation.env["CHIFFREUR_URL"] = SITE
    assert "no issues" in installation.run("check", "--deploy", "--fail-level=WARNING").stdout
    installation.env["CHIFFREUR_PROXY"] = "*"
    assert "IP address" in installation.run("check", check=False).stderr


def test_plain_local_http_works(client, demo):
    page = client.get("/")
    assert page.status_code == 200
    assert "strict-transport-security" not in page
    assert not page.cookies["csrftoken"]["secure"]


def test_behind_a_proxy(installation):
    installation.env |= {"CHIFFREUR_URL": SITE, "CHIFFREUR_PROXY": PROXY}
    installation.env["CHIFFREUR_FORM_RATE"] = "1"
    with installation.serving("--demo") as site:
        transport = httpx2.HTTPTransport(local_address=PROXY)
        proxy, direct = httpx2.Client(base_url=site.url, transport=transport), site.http

        page = proxy.get("/", headers={"x-forwarded-proto": "https"})
        assert "max-age=31536000" in page.headers["strict-transport-security"]
        assert "Secure" in page.headers["set-cookie"]
        plain = {"x-forwarded-proto": "http"}
        assert proxy.get("/atelier/", headers=plain).headers["location"] == f"{SITE}/atelier/"
        assert proxy.get("/healthz", headers=plain).status_code == 200
        assert proxy.get("/metrics", headers=plain).status_code != 301

        token = re.search(r"csrftoken=(\w+)", page.headers["set-cookie"])[1]

        def post(client, claimed, url="/", **typed):
            headers = {"x-forwarded-for": claimed, "origin": SITE, "cookie": f"csrftoken={token}"}
            typed |= {"message": f"Ma chaîne {claimed}", "email": "zoe@example.org"}
            data = typed | {"csrfmiddlewaretoken": token}
            return client.post(url, data=data, headers=headers).status_code

        assert [post(proxy, "192.0.2.1"), post(proxy, "192.0.2.2")] == [302, 302]
        assert post(proxy, "192.0.2.3, 192.0.2.1") == 429  # only the proxy's own entry counts
        assert [post(proxy, "2001:db8::1"), post(proxy, "2001:db8::2")] == [302, 429]
        assert [post(direct, "192.0.2.4"), post(direct, "192.0.2.5")] == [302, 429]

        guess = {"url": "/atelier/connexion/", "username": "a@example.org", "password": "guess"}
        assert [post(proxy, "192.0.2.1", **guess) for _ in range(10)][-2:] == [200, 429]
        assert post(proxy, "192.0.2.2", **guess) == 200
        proxy.close()
