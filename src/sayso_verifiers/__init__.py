"""The verifiers that ship with Sayso. `sayso` finds them by entry point and never imports them."""
