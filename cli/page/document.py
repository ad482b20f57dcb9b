"""The page as one HTML document. Both forms are this document, with other data in it."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

# Each module imports only those before it, so that they can be joined into one script.
_MODULES = ("dom", "address", "solver", "rules", "controls", "charts", "odds", "balance", "table", "app")


def web_file(name: str) -> str:
    return files(__package__).joinpath("web", name).read_text("utf-8")


def _script() -> str:
    joined = "\n".join(web_file(f"{name}.js") for name in _MODULES)
    return re.sub(r"^import [^;]*;\n|^export ", "", joined, flags=re.MULTILINE)


def script_hash() -> str:
    """For a content security policy that lets this script run, and no other."""
    return f"sha256-{b64encode(sha256(_script().encode()).digest()).decode()}"


def document(data: dict[str, Any]) -> str:
    parts = {"style": web_file("page.css"), "script": _script(), "data": json.dumps(data).replace("<", "\\u003c")}
    return re.sub(r"/\* (style|script|data) \*/", lambda slot: parts[slot[1]], web_file("page.html"))
