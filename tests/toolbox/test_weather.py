import json
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

import pytest
import time_machine

from helpers.toolbox import get_weather, weather

CAPITAL = {"name": "Beijing", "country": "China", "latitude": 39.9, "longitude": 116.4}
PLACES = {
    "Beijing": CAPITAL,
    "北京市": CAPITAL | {"population": 18_000_000},
    "北京": {"name": "北京", "admin1": "重庆市", "latitude": 30.7, "longitude": 108.7},
}
DAILY = {
    "time": ["2027-01-02", "2027-01-03"],
    "weather_code": [63, None],
    "temperature_2m_max": [2.5, 3],
    "temperature_2m_min": [-4, -5],
    "precipitation_probability_max": [80, None],
}


class OpenMeteo(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.queries.append(query)
        if self.server.failure == "silence":
            self.server.done.wait()
            return
        found = {"results": [PLACES[query["name"]]]} if query.get("name") in PLACES else {}
        body = found if self.path.startswith("/search") else {"daily": DAILY}
        status, text = self.server.failure or (200, json.dumps(body))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture(autouse=True)
def service(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), OpenMeteo) as server:
        server.queries, server.failure, server.done = [], None, Event()
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(weather, "GEOCODING_URL", f"{url}/search")
        monkeypatch.setattr(weather, "FORECAST_URL", f"{url}/forecast")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("COURSE_BACKEND", "local")
        yield server
        server.done.set()
        server.shutdown()


@pytest.mark.parametrize(
    ("city", "language"), [("Beijing", "en"), ("北京", "zh"), ("北京市", "zh")]
)
def test_a_live_forecast(service, city, language):
    result = get_weather(city, "cn")
    assert (result["place"], result["source"]) == ("Beijing, China", "Open-Meteo.com")
    assert list(result["days"][0].values()) == ["2027-01-02", "rain", 2.5, -4, 80]
    assert result["days"][1]["conditions"] == "unknown"
    search, *_, forecast = service.queries
    assert search == {"name": city, "count": "1", "language": language, "countryCode": "CN"}
    assert (forecast["latitude"], forecast["timezone"]) == ("39.9", "auto")
    assert {"time", *forecast["daily"].split(",")} == set(DAILY)


def test_an_unknown_city_stays_text_in_the_query(service):
    with pytest.raises(ValueError, match="No city called"):
        get_weather("A&count=9#")
    assert service.queries[0]["name"] == "A&count=9#"


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ((400, '{"error": true, "reason": "Bad latitude"}'), "HTTP 400, Bad latitude"),
        ((429, "{}"), "HTTP 429"),
        ((200, "<html>Sign in</html>"), "not JSON"),
    ],
)
def test_an_error_reply_is_named(service, failure, advice):
    service.failure = failure
    with pytest.raises(RuntimeError, match=advice):
        get_weather("Beijing")


def test_silence_and_a_dropped_connection(service, monkeypatch):
    service.failure = "silence"
    with monkeypatch.context() as patch, pytest.raises(TimeoutError, match="too long"):
        patch.setattr(weather, "TIMEOUT_SECONDS", 0.05)
        get_weather("Beijing")
    service.done.set()
    with pytest.raises(ConnectionError, match="cannot be reached"):
        get_weather("Beijing")


@pytest.mark.parametrize("arguments", [[" "], ["x" * 101], ["Paris", "France"]])
def test_bad_input_sends_nothing(service, arguments):
    with pytest.raises(ValueError, match="must be"):
        get_weather(*arguments)
    assert service.queries == []


@time_machine.travel(datetime(2027, 1, 2, 20, tzinfo=UTC))
def test_practice_reads_marked_samples_and_sends_nothing(service, monkeypatch):
    monkeypatch.delenv("COURSE_BACKEND")
    for city in ("beijing", "上海", "Tokyo", "Berlin", "London", "Paris", "new york", "Sydney"):
        assert "sample" in get_weather(city)["source"]
    assert get_weather("北京") == get_weather("Beijing")
    assert [day["date"][-2:] for day in get_weather("北京")["days"]] == [
        "03",
        "04",
        "05",
        "06",
        "07",
    ]
    for arguments in (["Atlantis"], ["Paris", "US"]):
        with pytest.raises(ValueError, match="Practice mode has: Beijing"):
            get_weather(*arguments)
    assert service.queries == []
