"""How often a disambiguator agrees with a treebank."""

from morphbench.morphology.disambiguator import Disambiguator
from morphbench.morphology.labels import gold_label
from morphbench.morphology.tags import NOUN_FEATURES, parse_features
from morphbench.sources.conllu import Token


def score_disambiguator(model: Disambiguator, gold: list[list[Token]]) -> list[tuple[str, float, int]]:
    """Each (metric, value, items), on gold tokens other than punctuation. A metric with no items is left out.

    Lemmas are compared without case or optional marks; features are a noun's case, number and possessor.
    """
    tagged = model.tag([[token.form for token in sentence] for sentence in gold])
    plain = model.spelling.plain
    lemmas, features = [], []
    for sentence, readings in zip(gold, tagged, strict=True):
        for token, (lemma, tag) in zip(sentence, readings, strict=True):
            expected = gold_label(token, model.spelling).lemma
            if expected and token.upos != "PUNCT":
                lemmas.append(plain(lemma) == plain(expected))
            if token.upos == "NOUN":
                stated = parse_features(token.feats)
                features.append(all(stated.get(name) == tag.features.get(name) for name in NOUN_FEATURES))
    nouns = (token for sentence in gold for token in sentence if token.upos == "NOUN")
    if all(parse_features(token.feats).keys().isdisjoint(NOUN_FEATURES) for token in nouns):
        features = []
    outcomes = {"lemma_accuracy": lemmas, "feats_accuracy": features}
    return [(metric, sum(right) / len(right), len(right)) for metric, right in outcomes.items() if right]
