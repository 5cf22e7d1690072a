"""A Converse server that does next to nothing: the yardstick for the loops and the endpoint."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ROUNDS = 10


class Canned(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        messages = request["messages"]
        done = len(messages) // 2
        part, reason = {"text": "Done."}, "end_turn"
        if messages[0]["content"][0]["text"] == "Add." and done < ROUNDS:
            call = {"toolUseId": f"id{done}", "name": "add", "input": {"a": done, "b": 2}}
            part, reason = {"toolUse": call}, "tool_use"
        reply = {
            "output": {"message": {"role": "assistant", "content": [part]}},
            "stopReason": reason,
            "usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2},
            "metrics": {"latencyMs": 0},
        }
        body = json.dumps(reply).encode()
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Canned)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
