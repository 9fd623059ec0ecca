"""Ordinary English words that are often capitalised without being names."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GENERIC_CAPITALS = words("ID IDs OK AI FAQ FAQs URL URLs PDF PIN DOB TL DR FYI ASAP YYYY MM DD AM PM ZIP")

# What headings and labels are made of, in any field.
_COMMON = words(
    """
    a about account action add additional address advantage advice after all alternative amount an analysis
    and answer any approach are article at available background balance basic before benefit best between
    billing birth body bonus bottom breakdown brief budget by can case category cause change charge check
    choice class code comment common comparison con conclusion condition contact content context cost count
    current customer data date day description detail difference direct disadvantage do does drawback due
    each effect email end error estimate evidence example extra fact factor feature fee feedback field final
    finding first follow for fourth from full further general goal grand guide help here high highlight
    history hour how idea if impact important in inbound incoming info information ingredient input insight
    instruction introduction is issue item key last leg level limit line list location long low main major
    material method minor more most name need net new next no not note number of old on one option or order
    original other our outbound outcome outline outlook output overall overview part payment people per
    phone plan please point policy price pro problem process product profile purpose quantity question quick
    rate rating reason recap reference refund remark reply report request resource response result return
    review risk rule sample schedule scope second section segment service setup short side size source
    specific start state status step stop strength structure subject subtotal summary support table
    takeaway task term the thing third this time timeline tip title to tool top topic total type unit up
    update usage use user value version versus vs warning way we what when where which who why with you your
    """
)
_ENDING = re.compile(r"(?:[ts]ion|ment|ness|ity|ing|ed|ance|ence|ive|ous|able|ible|ical|ful|ure|ly|est)s?$")


def is_common_word(word: str, *, by_ending: bool) -> bool:
    """Whether a lower-case word is listed or, with `by_ending`, built like an ordinary word."""
    if word in _COMMON or word.removesuffix("s") in _COMMON:
        return True
    return by_ending and len(word) > 5 and _ENDING.search(word[-6:]) is not None
