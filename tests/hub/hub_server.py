"""As much of the Hugging Face Hub as huggingface_hub's source asks for, to publish and to load a dataset."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

from hvulao.corpus.download import git_blob

TOKEN = "hf_only_for_this_server"
REPO = "lab/hvulao"


@dataclass
class Hub:
    """Holds at most the one repository `REPO`."""

    url: str = ""
    files: dict | None = None
    private: bool = True
    commits: int = 0
    tags: dict = field(default_factory=dict)
    objects: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)
    mishaps: dict = field(default_factory=dict)
    """By the name of a route: a function of the request, called in the route's place if it returns false."""

    @property
    def sha(self):
        return f"{self.commits + 1:040x}"

    def __call__(self, request):
        path = unquote(urlsplit(request.path).path)
        self.requests.append(f"{request.command} {path}")
        api = f"/api/datasets/{REPO}"
        routes = {
            "GET /api/whoami-v2": self.whoami,
            "POST /api/repos/create": self.create,
            "DELETE /api/repos/delete": self.delete,
            "POST /api/validate-yaml": self.validate,
            "PUT /objects/(.+)": self.put,
            f"GET {api}(?:/revision/.+)?": self.info,
            f"GET {api}/refs": self.refs,
            f"GET {api}/tree/[^/]+/?(.*)": self.tree,
            f"POST {api}/paths-info/.+": self.paths,
            f"POST {api}/preupload/main": self.preupload,
            f"POST {api}/commit/main": self.commit,
            f"POST {api}/tag/(.+)": self.tag,
            f"POST /datasets/{REPO}.git/info/lfs/objects/batch": self.batch,
            f"(?:GET|HEAD) /datasets/{REPO}/resolve/[^/]+/(.+)": self.resolve,
        }
        for pattern, route in routes.items():
            if match := re.fullmatch(pattern, self.requests[-1]):
                if route.__name__ in self.mishaps and not self.mishaps[route.__name__](request):
                    return None
                if route != self.put and request.headers["Authorization"] != f"Bearer {TOKEN}":
                    return request.reply(401, b'{"error": "Invalid credentials in Authorization header"}')
                if REPO in path and self.files is None:
                    return request.reply(404, headers={"X-Error-Code": "RepoNotFound"})
                answer = route(request, *match.groups())
                return answer is None or request.reply(200, json.dumps(answer).encode())
        return request.reply(404, headers={"X-Error-Code": "EntryNotFound"})

    def whoami(self, request):
        return {"name": "lab"}

    def validate(self, request):
        return {"errors": [], "warnings": []}

    def create(self, request):
        if self.files is not None:
            return request.reply(409)
        options = json.loads(request.body)
        self.private = options.get("private") or options.get("visibility") == "private"
        self.files = {".gitattributes": b"*.parquet filter=lfs\n"}
        return {"url": f"{self.url}/datasets/{REPO}"}

    def delete(self, request):
        self.files = None
        return {}

    def info(self, request):
        siblings = [{"rfilename": path} for path in self.files]
        return {"id": REPO, "sha": self.sha, "private": self.private, "siblings": siblings}

    def refs(self, request):
        tags = [{"name": n, "ref": f"refs/tags/{n}", "targetCommit": sha} for n, sha in self.tags.items()]
        return {"branches": [], "converts": [], "tags": tags}

    def tag(self, request, revision):
        self.tags[json.loads(request.body)["tag"]] = revision
        return {}

    def oid(self, path):
        if (content := self.files.get(path)) is not None:
            return hashlib.sha256(content).hexdigest() if path.endswith(".parquet") else git_blob(content)
        return None

    def preupload(self, request):
        asked = json.loads(request.body)
        ignored = asked.get("gitIgnore") or self.files.get(".gitignore", b"").decode()
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if path.endswith(".parquet") else "regular",
                    "shouldIgnore": path.endswith(".parquet") and "*.parquet" in ignored,
                    "oid": self.oid(path),
                }
                for path in (file["path"] for file in asked["files"])
            ]
        }

    def batch(self, request):
        return {
            "objects": [
                item | {"actions": {"upload": {"href": f"{self.url}/objects/{item['oid']}"}}}
                for item in json.loads(request.body)["objects"]
            ]
        }

    def put(self, request, oid):
        self.objects[hashlib.sha256(request.body).hexdigest()] = request.body
        return {}

    def commit(self, request):
        files = dict(self.files)
        for key, value in (json.loads(line).values() for line in request.body.splitlines()):
            if key == "header" and value.get("parentCommit", self.sha) != self.sha:
                return request.reply(412, headers={"X-Error-Message": "A commit has happened since."})
            if key == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif key == "lfsFile":
                files[value["path"]] = self.objects[value["oid"]]
            elif key == "deletedFile":
                del files[value["path"]]
        self.files, self.commits = files, self.commits + 1
        return {"commitUrl": f"{self.url}/datasets/{REPO}/commit/{self.sha}", "commitOid": self.sha}

    def entries(self):
        files = [
            {"type": "file", "path": p, "size": len(c), "oid": self.oid(p)} for p, c in self.files.items()
        ]
        return [*files, {"type": "directory", "path": "data", "oid": self.sha}]

    def tree(self, request, folder):
        deep = "recursive=true" in request.path.lower()
        return [
            entry
            for entry in self.entries()
            if entry["path"].rpartition("/")[0] == folder or (deep and not folder)
        ]

    def paths(self, request):
        return [
            entry for entry in self.entries() if entry["path"] in parse_qs(request.body.decode())["paths"]
        ]

    def resolve(self, request, path):
        if path not in self.files:
            return request.reply(404, headers={"X-Error-Code": "EntryNotFound", "X-Repo-Commit": self.sha})
        return request.reply(200, self.files[path], {"ETag": self.oid(path), "X-Repo-Commit": self.sha})
