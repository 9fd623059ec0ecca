"""Sayso's tools for an MCP client. It needs the extra `mcp`. No tool decides a field or writes anything."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from sayso import __version__
from sayso.api.check import check
from sayso.api.fields import verify_fields as verify
from sayso.fields import present_field
from sayso.integrations._hook import needing
from sayso.records import SaysoError

with needing("mcp"):
    from mcp.server.mcpserver import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations

if TYPE_CHECKING:
    from sayso.store import Store

__all__ = ["build_server"]

_READ_ONLY = ToolAnnotations(read_only_hint=True)
_Json = dict[str, Any]
_Rows = Annotated[
    _Json | list[_Json],
    Field(
        description="Rows of {field, value, evidence: [text]}, or an extracted object to check in `source`."
    ),
]
_Run = Annotated[
    _Json | list[Any] | None,
    Field(description="In place of answer and evidence: a whole run, or a transcript's messages."),
]


def build_server(
    *, verifier: Any, field_verifiers: Sequence[Any], timeout_ms: float, store: "Store | None" = None
) -> MCPServer:
    """Return the server. A client cannot name a verifier, since that would run code."""
    server = MCPServer("sayso", version=__version__, log_level="WARNING")

    @server.tool(annotations=_READ_ONLY)
    def check_answer(
        answer: str = "",
        evidence: list[Any] | None = None,
        question: str = "",
        run: _Run = None,
        structured: bool = False,
    ) -> _Json:
        """Check each claim of an answer against evidence: the texts or tool results that it rests on.

        The report's `verdict` is PASS, LOW_CONFID or REJECT. Only its `answer` is safe to show a user, and
        `retry_context.text` says what to correct. With `structured`, the answer is Executor V2 JSON.
        """
        with _explained():
            given = (answer or None) if run is not None else answer
            parts: _Json = {"answer": given, "evidence": evidence, "question": question or None}
            return check(
                run, **parts, structured=structured, verifier=verifier, timeout_ms=timeout_ms
            ).to_dict()

    @server.tool(annotations=_READ_ONLY)
    def verify_fields(values: _Rows, source: str = "") -> _Json:
        """Ask verifiers whether a source's text supports extracted values, and show where each value is.

        What a verifier says is not proof and not a review decision. Only a person decides a field.
        """
        with _explained():
            found = verify(values, source or None, verifiers=field_verifiers, timeout_ms=timeout_ms)
        return {
            "fields": [present_field(field).to_dict() for field in found.fields],
            "errors": [bad.to_dict() for bad in found.errors],
        }

    _add_store_tools(server, store)
    return server


def _add_store_tools(server: MCPServer, store: "Store | None") -> None:
    def opened() -> "Store":
        if store is None:
            raise ToolError("there is no store: start the server as `sayso mcp --store PATH`")
        return store

    @server.tool(annotations=_READ_ONLY)
    def list_fields(
        status: Literal["pending", "accepted", "rejected", "could_not_confirm"] | None = None, after: str = ""
    ) -> _Json:
        """List stored fields in input order, with the key of each. For more, pass `next` as `after`."""
        with _explained():
            page = opened().fields(status=status, after=after or None)
        shown = ("key", "name", "subject", "document", "status", "content_state", "superseded_by")
        return {"fields": [{key: getattr(each, key) for key in shown} for each in page], "next": page.next}

    @server.tool(annotations=_READ_ONLY)
    def read_field(key: str) -> _Json:
        """Read a stored field as a reviewer sees it: its candidates, and what each verifier said of them.

        What a verifier says is not proof and not a review decision. Only a person decides a field.
        """
        with _explained():
            return present_field(opened().field(key).field).to_dict()


@contextmanager
def _explained() -> Iterator[None]:
    """The SDK hides the message of any other exception from the client."""
    try:
        yield
    except SaysoError as error:
        raise ToolError(str(error)) from None
