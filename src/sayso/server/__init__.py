"""The HTTP service. Its routes are public, and these names are not."""

from sayso.server.app import create_app
from sayso.server.service import Service
from sayso.server.settings import Settings
from sayso.server.verifiers import Verifiers

__all__ = ["Service", "Settings", "Verifiers", "create_app"]
