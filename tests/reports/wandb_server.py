"""A stand-in for W&B's server, on loopback: as much of its protocol as logging a run needs."""

import gzip
import json
import re
import threading
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "c0ffee" * 7


class StandIn(ThreadingHTTPServer):
    """`trouble(operation)` may return an HTTP status to fail with, or "hang"."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.trouble = lambda operation: None
        self.released = threading.Event()
        self.asked = Counter()
        self.deleted = set()
        self.runs = {}
        self.history = defaultdict(dict)
        self.completed = Counter()
        self.files = {}
        self.received = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A client that was stopped has hung up."""

    def answer(self, operation, given):
        project = {"id": "p", "name": "nfcds", "entity": {"id": "e", "name": "someone"}}
        match operation:
            case "UpsertBucket":
                name = given.get("name") or given["id"]
                self.runs.setdefault(name, {}).update({k: v for k, v in given.items() if v})
                bucket = {"id": name, "name": name, "project": project, "historyLineCount": 0}
                return {"upsertBucket": {"bucket": bucket, "inserted": True}}
            case "CreateRunFiles":
                files = [self._upload(given["run"], name) for name in given["files"]]
                return {"createRunFiles": {"runID": "r", "uploadHeaders": [], "files": files}}
            case "CreateArtifact":
                wanted = given["input"]
                sequence = {"latestArtifact": None}
                found = {"id": wanted["artifactCollectionName"], "artifactSequence": sequence}
                return {"createArtifact": {"artifact": found | {"state": "PENDING"}}}
            case "CreateArtifactManifest":
                file = self._upload(given["artifactID"], "manifest")
                return {"createArtifactManifest": {"artifactManifest": {"id": "m", "file": file}}}
            case "CreateArtifactFiles":
                edges = [
                    {"node": self._upload(f["artifactID"], f["name"]) | {"artifact": {"id": "a"}}}
                    for f in given["input"]["artifactFiles"]
                ]
                return {"createArtifactFiles": {"files": {"edges": edges}}}
            case "CommitArtifact":
                return {"commitArtifact": {"artifact": {"id": "a", "digest": "d"}}}
            case "UpsertView2":
                return {
                    "upsertView": {"view": {"id": "v", "name": given["name"]}, "inserted": True}
                }
        viewer = {"id": "u", "entity": "someone", "username": "someone", "teams": {"edges": []}}
        return {"viewer": viewer, "serverInfo": {"features": []}}

    def _upload(self, owner, name):
        address = f"{self.url}/upload/{owner}/{name}"
        return {"id": name, "name": name, "uploadUrl": address, "uploadHeaders": []}


class _Handler(BaseHTTPRequestHandler):
    def do_PUT(self):
        body = self._body()
        if self._allowed("upload"):
            self.server.files[self.path.removeprefix("/upload/")] = body
            self._reply(200, {})

    def do_POST(self):
        server, body = self.server, json.loads(self._body())
        if self.path.endswith("/file_stream"):
            if self._allowed("stream"):
                run = self.path.split("/")[-2]
                rows = body.get("files", {}).get("wandb-history.jsonl", {"content": []})
                for i, row in enumerate(rows["content"]):
                    server.history[run][rows["offset"] + i] = json.loads(row)
                server.completed[run] += bool(body.get("complete"))
                self._reply(200, {})
            return
        operation = body.get("operationName") or re.search(r"\w+ (\w+)", body["query"])[1]
        given = body.get("variables") or {}
        if operation == "UpsertBucket" and given.get("name") in server.deleted:
            message = f"run {given['name']} was previously created and deleted; try a new run id"
            self._reply(409, {"errors": [{"message": message}]})
        elif self._allowed(operation):
            self._reply(200, {"data": server.answer(operation, given)})

    def _body(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body
        self.server.received.append(body)
        return body

    def _allowed(self, operation):
        self.server.asked[operation] += 1
        trouble = self.server.trouble(operation)
        if trouble == "hang":
            self.server.released.wait()
        elif trouble:
            self._reply(trouble, {"errors": [{"message": f"status {trouble}"}]})
        return not trouble

    def _reply(self, status, content):
        data = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
