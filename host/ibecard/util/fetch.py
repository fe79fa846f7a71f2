"""One download, within limits of time, size and redirects."""

import ipaddress
import threading
from concurrent.futures import Future
from urllib.parse import urljoin, urlsplit

from ibecard.util.errors import IbecardError

SECONDS = 15.0
MAX_REDIRECTS = 3
MAX_URL_CHARACTERS = 500


class FetchFailed(IbecardError):
    def __init__(self, url: str, cause: str) -> None:
        super().__init__(
            f"cannot fetch {url}: {cause}", "check the address and the network, and try again"
        )


def check_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        sound = False
    if not sound or len(url) > MAX_URL_CHARACTERS or not url.isprintable() or " " in url:
        raise IbecardError(f"{url[:80]!r} is not a web address", "write it like https://HOST/PATH/")
    if parts.scheme != "https" and not (parts.scheme == "http" and _is_loopback(url)):
        raise IbecardError(f"{url} does not use HTTPS", "plain HTTP is taken only on loopback")
    return url


def fetch(url: str, limit: int, seconds: float | None = None) -> bytes | None:
    """None if the server has no such file."""
    check_url(url)
    seconds, outcome = seconds or SECONDS, Future[bytes | None]()

    def work() -> None:
        try:
            outcome.set_result(_download(url, limit, seconds, outcome))
        except Exception as error:
            if not outcome.cancelled():
                outcome.set_exception(error)

    # A client's time-outs are for each read, and a server can send a byte at a time.
    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        outcome.cancel()
        raise FetchFailed(url, f"it takes over {seconds:g} s") from None


def _download(url: str, limit: int, seconds: float, outcome: Future[bytes | None]) -> bytes | None:
    import ssl  # These are slow to import, and most runs fetch nothing.

    import httpx
    import truststore

    local, place = _is_loopback(url), url
    try:
        with httpx.Client(
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=not local,  # A proxy's loopback is not ours.
            timeout=2 * seconds,
            headers={"Accept-Encoding": "identity", "Cache-Control": "no-cache"},
        ) as client:
            for _ in range(MAX_REDIRECTS + 1):
                with client.stream("GET", place) as response:
                    if response.has_redirect_location:
                        place = check_url(urljoin(place, response.headers["Location"]))
                        if _is_loopback(place) != local:
                            raise FetchFailed(url, "it redirects to or from this machine")
                        continue
                    if response.status_code in (404, 410):
                        return None
                    if response.status_code != 200:
                        raise FetchFailed(url, f"the server answers {response.status_code}")
                    body = bytearray()
                    for piece in response.iter_raw():
                        body += piece
                        if len(body) > limit or outcome.cancelled():
                            raise FetchFailed(url, f"it is larger than {limit >> 20} MB")
                    return bytes(body)
    # The last two are for a proxy setting that httpx cannot use.
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        raise FetchFailed(url, str(error) or type(error).__name__) from None
    raise FetchFailed(url, f"it redirects more than {MAX_REDIRECTS} times")


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
