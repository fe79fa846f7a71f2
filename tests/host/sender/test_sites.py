"""Senders and holders, against a published folder on a real web server."""

import io
import shutil
import time
from pathlib import Path

import pytest
import trustme

import ibecard
from ibecard.ibe.site import Site
from ibecard.util import fetch
from web_server import serving

SEND = "encrypt -r ann@example.org -o out --force letter"


def publish(org, url=""):
    org.authority(f"publish --out-dir site {url and '--url'} {url}")


def trust(org, source, authority="acme"):
    org(f"trust add {source} --fingerprint {org.json(f'inspect {authority}')['fingerprint']}")


def edition(org, options=""):
    return org.json(f"{SEND} {options}")["recipients"][0]["epoch"]


@pytest.fixture
def server(org, set_date):
    """The sender has trusted it. Two hours later, Ann's card is retired, and that is published."""
    Path("letter").write_text("news")
    org.issue("ann")
    with serving(Path("site").absolute()) as server:
        publish(org, server.url)
        shutil.copy("site/authority.json", "old.json")
        trust(org, server.url)
        set_date("2026-03-01T02:00")
        org.authority("retire --name ann@example.org")
        publish(org)
        server.requests.clear()
        yield server


def test_a_copy_is_fetched_again_after_an_hour(org, server, set_date):
    assert edition(org, "--offline") == "2026" and not server.requests
    assert edition(org) == edition(org) == "2026.1" and len(server.requests) == 1
    set_date("2026-03-01T03:01")
    assert edition(org) == "2026.1" and len(server.requests) == 2


def test_an_old_file_or_string_gives_way_to_the_newest_copy(org, server, monkeypatch):
    string = org("recipient ann@example.org --offline").stdout.strip()
    for number, line in enumerate((f"-r {string}", "--authority old.json -r ann@example.org")):
        monkeypatch.setenv("IBECARD_HOME", str(Path(f"stranger-{number}").absolute()))
        assert not org.opens("ann", org(f"encrypt {line} letter").stdout_bytes)
        assert not org.opens("ann", org(f"encrypt {line} --offline letter").stdout_bytes)


def test_the_api_refreshes_too(org, server):
    ibecard.encrypt(io.BytesIO(b"news"), file := io.BytesIO(), "ann@example.org")
    assert not org.opens("ann", file.getvalue())


def body(data, length=None):
    def answer(handler):
        handler.send_response(200)
        handler.send_header("Content-Length", str(length or len(data)))
        handler.end_headers()
        handler.wfile.write(data)

    return answer


def dripping(handler):
    body(b"", 1000)(handler)
    for _ in range(200):
        handler.wfile.write(b" ")
        time.sleep(0.05)


def redirect(place):
    def answer(handler):
        handler.send_response(302)
        handler.send_header("Location", place)
        handler.end_headers()

    return answer


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("down", "cannot fetch"),
        ("failing", "answers 503"),
        ("empty", "there is no authority.json"),
        ("slow", "takes over"),
        ("endless", "larger than 16 MB"),
        ("circular", "redirects more than"),
        ("cut off", "cannot fetch"),
        ("truncated", "not JSON"),
        ("tampered", "signature is wrong"),
        ("rolled back", "older than the copy"),
        ("unsigned", "it is unsigned"),
        ("someone else's", "another authority"),
    ],
)
def test_a_bad_server_never_replaces_the_copy(org, server, set_date, monkeypatch, trouble, cause):
    org("trust update")
    org("authority init other --domain example.org")
    good = Path("site/authority.json").read_bytes()
    unsigned = good.replace(b"-v2", b"-v1").replace(b'"signature"', b'"other"')
    if trouble == "slow":
        monkeypatch.setattr(fetch, "SECONDS", 0.3)
    server.answer = {
        "down": lambda handler: handler.connection.close(),
        "failing": lambda handler: handler.send_error(503),
        "empty": lambda handler: handler.send_error(404),
        "slow": dripping,
        "endless": body(bytes(17 << 20)),
        "circular": redirect("/again"),
        "cut off": body(good[:-50], len(good)),
        "truncated": body(good[:-50]),
        "tampered": body(good.replace(b'"2026": 1', b'"2026": 0')),
        "rolled back": body(Path("old.json").read_bytes()),
        "unsigned": body(unsigned),
        "someone else's": body(Path("other/authority.json").read_bytes()),
    }[trouble]
    set_date("2026-03-14")
    [warning] = org(SEND).stderr.splitlines()
    assert cause in warning and "using the copy of 2026-03-01" in warning
    assert not org.opens("ann", Path("out").read_bytes())
    assert cause in org.fails("trust update")
    set_date("2026-03-16")
    assert "--offline" in org.fails(SEND)
    assert edition(org, "--offline") == "2026.1"


@pytest.mark.parametrize("url", ["http://example.org/", "ftp://127.0.0.1/", "https://a@127.0.0.1/"])
def test_only_https_or_loopback_is_an_address(url):
    with pytest.raises(ibecard.IbecardError):
        fetch.check_url(url)


def test_a_signed_new_address_is_followed(org, server, set_date):
    with serving(Path("site").absolute()) as new:
        publish(org, new.url)
        edition(org)
        server.requests.clear()
        set_date("2026-03-02")
        edition(org)
        assert not server.requests and org.json("trust list")["authorities"][0]["url"] == new.url


def test_https_takes_the_systems_certificates_and_a_domain_binds_itself_alone(org, monkeypatch):
    org.issue("ann")
    org("issue bob@second.example --add-domain --authority acme --card emu:bob --chip native")
    assert (
        str(Site.of_domain("bücher.example"))
        == "https://xn--bcher-kva.example/.well-known/ibecard/"
    )
    (issuer := trustme.CA()).cert_pem.write_to_path("issuer.pem")
    with serving(Path("site").absolute(), issuer.issue_cert("127.0.0.1")) as server:
        publish(org, server.url)
        monkeypatch.setattr(Site, "of_domain", lambda _: Site.at(server.url))
        assert "CERTIFICATE_VERIFY_FAILED" in org.fails("trust add example.org")
        monkeypatch.setenv("SSL_CERT_FILE", "issuer.pem")
        trust(org, "example.org")
        assert "does not serve" in org.fails("trust add third.example")
    assert org.opens("ann", org.send("ann", ""))
    assert "trust add second.example" in org.fails("encrypt -r bob@second.example", stdin=b"")


def test_holders_fetch_their_renewals(org, server):
    org.issue("bob")
    org.issue("ann", "--replace", card="new")
    for card in "bob", "new":
        org.issue("sales", "--add-name", card=card)
    shutil.copy("bob.card", "twin.card")
    org.authority("retire --name ann@example.org")
    assert "behind" in org.authority("list").stderr
    publish(org)
    assert "behind" not in org.authority("list").stderr
    file = org.send("sales", "")
    assert org.opens("bob", file) and not org.opens("new", file)

    org("trust remove example.org")
    server.requests.clear()
    assert not org.opens("twin", file) and not server.requests
    assert (
        "sales@example.org, epoch 2026.1"
        in org(f"card load --card emu:twin.card --from {server.url}").stderr
    )
    assert "Nothing new" in org("card load --card emu:twin.card --from site").stderr


def test_a_site_has_no_name_in_the_clear_and_gives_the_register_back(org, server):
    org.issue("bobby")
    org.renew()
    Path("site/index.txt").write_text("someone else's")
    publish(org)
    files = [path for path in Path("site").rglob("*") if path.is_file()]
    assert len(files) == 4
    for path in files:
        text = str(path).encode() + path.read_bytes()
        assert b"bobby" not in text and b"bobby".hex().encode() not in text
    org.authority("backup --out-dir backup")
    shares = "backup/share-1.txt backup/share-2.txt"
    org(f"authority restore --authority new --from {server.url} {shares}")
    assert org.register("new") == org.register()


def test_publishing_replaces_nothing_of_another_authority(org, server):
    org("authority init other")
    for folder, cause in ("site", "another authority"), ("acme", "secrets"):
        before = Path(folder, "authority.json").read_bytes()
        assert cause in org.fails(f"authority publish --authority other --out-dir {folder}")
        assert Path(folder, "authority.json").read_bytes() == before
