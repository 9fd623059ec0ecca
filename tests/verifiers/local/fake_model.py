class NoGlossary:
    words_of = staticmethod(list)

    def nearest(self, words, among, most):
        return [[] for _ in words]


class FakeModel:
    """Gives every pair one judgement, or what a function makes of it. A word is a token."""

    glossary = NoGlossary()

    def __init__(self, judgement, max_tokens=500):
        self.judgement, self.max_tokens, self.pairs = judgement, max_tokens, []

    def count_tokens(self, text):
        return len(text.split())

    def judge(self, pairs):
        assert all(sum(map(self.count_tokens, pair.texts)) <= self.max_tokens for pair in pairs)
        self.pairs += pairs
        return [self.judgement(pair) if callable(self.judgement) else self.judgement for pair in pairs]
