"""The Composer: writes the answer that is safe to show, from allowed material alone."""

from sayso.compose.composer import compose as compose
from sayso.compose.options import ComposeOptions

# Only these are public. The names imported `as` themselves are for the rest of Sayso, and may change.
__all__ = ["ComposeOptions"]
