"""The Composer: writes the answer that is safe to show, from allowed material alone."""

from sayso.compose.composer import compose
from sayso.compose.options import ComposeOptions

__all__ = ["ComposeOptions", "compose"]
