"""A loopback server that stands in for Open-Meteo, which lesson 16 calls on a live backend."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from helpers.toolbox.weather import sample_forecast


@contextmanager
def sample_weather(variables):
    """Send the weather requests of a kernel started with `variables` to the sample forecasts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Samples) as server:
        server.forecasts = {}
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        Path(variables["IPYTHONDIR"], "profile_default", "startup", "weather.py").write_text(
            "import helpers.toolbox.weather\n"
            f"helpers.toolbox.weather.GEOCODING_URL = '{url}/search'\n"
            f"helpers.toolbox.weather.FORECAST_URL = '{url}/forecast'\n"
            "del helpers\n",
            encoding="utf-8",
        )
        try:
            yield
        finally:
            server.shutdown()


class _Samples(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        body = self._search(query) if "name" in query else self.server.forecasts[query["latitude"]]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def _search(self, query):
        try:
            place, forecast = sample_forecast(query["name"], query.get("countryCode", ""))
        except ValueError:
            return {}
        self.server.forecasts[str(place["latitude"])] = forecast
        return {"results": [place]}
