"""The files of `static/`, served at `/` when no endpoint matches."""

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "font-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Pages(StaticFiles):
    def __init__(self) -> None:
        super().__init__(packages=[("static", ".")], html=True)

    async def get_response(self, path: str, scope: Scope) -> Response:
        # The folder is a Python package only so that it is installed.
        if scope["method"] not in ("GET", "HEAD") or "__" in path:
            raise HTTPException(404)
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        return response
