"""`sayso prepare`."""

from typing import Annotated

import typer

from sayso.cli import options


def prepare(
    verifier: Annotated[
        list[str] | None, typer.Option(metavar="NAME|module:attr", help="Repeatable. By default local.")
    ] = None,
    model: options.Model = None,
    languages: Annotated[
        bool, typer.Option("--languages", help="Also the model for languages other than English.")
    ] = False,
) -> None:
    """Download and build the models, so that later checks need no network."""
    from sayso.api.registry import DEFAULT_VERIFIER, load_verifiers
    from sayso.cli.session import open_session
    from sayso.records import identify, prepare_verifier
    from sayso.records.port import member_of

    with open_session(as_json=False) as session:
        for each in load_verifiers(verifier or [DEFAULT_VERIFIER], model=model):
            prepare_verifier(each)
            if languages and callable(prepare_languages := member_of(each, "prepare_languages")):
                prepare_languages()
            identity = identify(each)
            session.print(f"{identity.id} {identity.version} is ready")
