from morphbench.planning.datasets import twin_of
from morphbench.planning.sources import escape_input_path
from morphbench.sources.encoders import local_files


def data_files(rule):
    return lambda wildcards: list(map(escape_input_path, plan.files(rule, dict(wildcards.items()))))


def list_encoder_files(wildcards):
    return list(map(escape_input_path, local_files(own_settings("fetch_encoder", wildcards)["model"])))


def each_shard(pattern):
    return lambda wildcards: expand(
        pattern, language=wildcards.language, shard=range(plan.languages[wildcards.language].shards)
    )


def if_analysed(path):
    return lambda wildcards: path if plan.languages[wildcards.language].has_analyser else []


def measured_tools(wildcards):
    gold = plan.settings("measure_morphology", dict(wildcards.items()))
    analyser = {"analyser": rules.train_analyser.output[0]} if gold["treebanks"] else {}
    return analyser | ({"segmenter": rules.train_segmenter.output[0]} if gold["morphs"] else {})


def materials(wildcards):
    wanted, inputs = variant(wildcards), {}
    if wanted.needs_analyser:
        inputs |= {"readings": rules.readings.output[0], "analyser": rules.train_analyser.output[0]}
    if wanted.needs_segmenter:
        inputs["segmenter"] = rules.train_segmenter.output[0]
    if inputs:
        inputs["vocabulary"] = rules.vocabulary.output[0]
    if wanted.needs_pieces:
        inputs["pieces"] = rules.pieces.output[0].format(size=wanted.training.pieces, **wildcards)
    return inputs


def parents(wildcards):
    recipe = variant(wildcards).recipe
    inputs = {
        role: EMBEDDING.format(language=wildcards.language, embedding=name, seed=wildcards.seed)
        for role, name in {"base": recipe.base, "offsets": recipe.offsets}.items()
        if name
    }
    return inputs | ({"corpus": rules.corpus.output[0], "readings": rules.readings.output[0]} if recipe.offsets else {})


def candidates(wildcards):
    return rules.vocabulary.output[0] if task(wildcards) == "analogy" else []


def vectors(wildcards):
    language = plan.languages[wildcards.language]
    name = language.finetuned.get(wildcards.embedding, wildcards.embedding)
    if name not in plan.encoders:
        folder = rules.pretrained.output[0] if name in language.pretrained else EMBEDDING
        return {"embedding": folder.format(language=language.code, embedding=name, seed=wildcards.seed)}
    inputs = {"features": rules.encode_dataset.output[0]}
    return inputs | ({"candidates": rules.encode_candidates.output[0]} if candidates(wildcards) else {})


def twin(wildcards):
    """A dataset with the same texts, whose vectors need not be computed again."""
    name = twin_of(wildcards.dataset, plan.languages[wildcards.language].datasets)
    paths = {"twin": rules.dataset.output[0], "twin_features": rules.encode_dataset.output[0]}
    return {key: path.format(**dict(wildcards.items(), dataset=name)) for key, path in paths.items() if name}


def outcomes(wildcards):
    for code, language in plan.languages.items():
        yield from expand(rules.baseline.output, language=code, dataset=language.datasets)
        for name, dataset in language.cells:
            yield from expand(rules.evaluate.output, language=code, embedding=name, dataset=dataset, seed=plan.seeds)
