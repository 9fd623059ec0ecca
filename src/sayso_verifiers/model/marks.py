"""What code knows exactly about each word of a claim. An adapter has learnt what to make of it."""

from enum import IntEnum


class Mark(IntEnum):
    """The numbers are rows of an adapter's table. Of two marks on one word, the later holds."""

    CONTEXT = 0
    """Not part of the claim, and so not judged."""
    PLAIN = 1
    SHOWN = 2
    SIMILAR = 3
    """The evidence has a word that starts alike."""
    IN_SUCCEEDED_CALL = 4
    IN_OPEN_CALL = 5
    """Only in the name or arguments of a call whose result has to be read."""
    IN_FAILED_CALL = 6
    INSTRUCTED = 7
    ASKED = 8
    DENIED = 9
    """It names a field that is false, null or empty."""
    ABSENT = 10
    VALUE_SHOWN = 11
    VALUE_DERIVED = 12
    VALUE_INSTRUCTED = 13
    VALUE_IN_CALL = 14
    VALUE_ASKED = 15
    COUNT_ABSENT = 16
    VALUE_ABSENT = 17
    MISPLACED = 18
    """The evidence has it, but in another line or record than the one that the words around it point to."""


FLAW_WEIGHT = 0.5
"""How much the worst word's score counts towards the labels that fail a claim."""
MARKED_LAYERS = 8
"""Marks are added to what the top layers read, which are those that learn."""
