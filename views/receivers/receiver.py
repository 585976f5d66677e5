import hashlib, hmac, json, os, re, time
from http.server import BaseHTTPRequestHandler, HTTPServer

SECRET = os.environ["WEBHOOK_SECRET"].encode()
assert SECRET, "Set WEBHOOK_SECRET"
seen = set()  # In production: a unique column in your database.


def is_signed(body, header):
    parts = re.fullmatch(r"t=([0-9]+),v1=([0-9a-f]{64})", header)
    if not parts or abs(time.time() - int(parts[1])) > 300:
        return False
    wanted = hmac.new(SECRET, parts[1].encode() + b"." + body, hashlib.sha256)
    return hmac.compare_digest(parts[2], wanted.hexdigest())


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        # The raw bytes, before any JSON parser sees them.
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not is_signed(body, self.headers.get("Hubfy-Signature", "")):
            return self.send_error(401)
        event = json.loads(body)
        if event["id"] not in seen:
            seen.add(event["id"])
            print(event["id"], event["type"], flush=True)  # Save or queue it here.
        self.send_response(204)
        self.end_headers()


server = HTTPServer(("127.0.0.1", int(os.environ.get("PORT", 9000))), Receiver)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
