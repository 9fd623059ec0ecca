"""The `sayso` command."""

__all__ = ["main"]


def main() -> None:
    """Run the command line and exit."""
    from sayso.cli.app import app

    app(prog_name="sayso")
