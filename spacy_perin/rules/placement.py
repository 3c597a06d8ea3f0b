"""Artificial anchors: where in a sentence the label of an unanchored node can come from."""

from collections.abc import Iterator, Sequence

from spacy_perin.rules.candidates import RuleSettings, candidates
from spacy_perin.rules.rule import Phrase, Rule

_NUMBER = Rule("number")


def places(sentence: Phrase, label: str, settings: RuleSettings) -> Iterator[tuple[int, Phrase]]:
    """Each run of tokens that has something in common with `label`, with its start."""
    lower, is_number = label.lower(), label[:1].isdigit()
    n_tokens = len(sentence.forms)
    for start, (form, lemma) in enumerate(zip(sentence.forms, sentence.lemmas, strict=True)):
        shares = any(_shares(word.lower(), lower, settings.min_shared) for word in {form, lemma})
        spelled = form.lower() in lower
        for end in range(start + 1, min(start + (settings.max_tokens or n_tokens), n_tokens) + 1):
            if end > start + 1:
                shares = spelled = spelled and sentence.forms[end - 1].lower() in lower
            if not (shares or is_number):
                break
            phrase = sentence.at(range(start, end))
            if shares or _NUMBER.apply(phrase) == label:
                yield start, phrase


def placed_candidates(
    phrase: Phrase, label: str, separators: Sequence[str], settings: RuleSettings
) -> list[Rule]:
    """The rules that give `label` from the start of `phrase`. Several tokens are only joined."""
    span = len(phrase.forms)

    def fits(rule: Rule) -> bool:
        cuts = rule.cut_left or rule.cut_right
        if rule.kind in ("absolute", "number"):
            return rule.kind == "number"
        if span > 1:
            return rule.kind == "token" and not (cuts or rule.drop_left or rule.drop_right)
        return not cuts or len(label) - len(rule.prefix + rule.suffix) >= settings.min_shared

    rules = candidates(phrase, label, separators, settings)
    return [rule._replace(span=span) for rule in rules if fits(rule)]


def _shares(word: str, label: str, length: int) -> bool:
    return any(word[i : i + length] in label for i in range(max(len(word) - length + 1, 1)))
