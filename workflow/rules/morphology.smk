rule train_analyser:
    """Learn to choose a lemma and a suffix in context."""
    input:
        files=data_files("train_analyser"),
    output:
        directory(f"{LANGUAGE}/analyser"),
    log:
        log_file("train_analyser", "language"),
    benchmark:
        benchmark_file("train_analyser", "language")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("train_analyser"),
    script:
        "../scripts/train_analyser.py"


rule analyse_forms:
    """List the candidate analyses of a part of the corpus's distinct forms."""
    input:
        analyser=rules.train_analyser.output[0],
        corpus=rules.corpus.output[0],
    output:
        temp(directory(f"{LANGUAGE}/shards/candidates{{shard}}")),
    log:
        log_file("analyse_forms", "language", "shard"),
    benchmark:
        benchmark_file("analyse_forms", "language", "shard")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("analyse_forms"),
    script:
        "../scripts/analyse_forms.py"


rule disambiguate:
    """Choose an analysis for each token of a part of the corpus."""
    input:
        analyser=rules.train_analyser.output[0],
        corpus=rules.corpus.output[0],
        lexicons=each_shard(rules.analyse_forms.output),
    output:
        temp(directory(f"{LANGUAGE}/shards/choices{{shard}}")),
    log:
        log_file("disambiguate", "language", "shard"),
    benchmark:
        benchmark_file("disambiguate", "language", "shard")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("disambiguate"),
    script:
        "../scripts/disambiguate.py"


rule readings:
    """Merge the choices into one analysis id per token."""
    input:
        corpus=rules.corpus.output[0],
        lexicons=each_shard(rules.analyse_forms.output),
        shards=each_shard(rules.disambiguate.output),
    output:
        directory(f"{LANGUAGE}/readings"),
    log:
        log_file("readings", "language"),
    benchmark:
        benchmark_file("readings", "language")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("readings"),
    script:
        "../scripts/readings.py"


rule train_segmenter:
    """Learn to split words into morphemes."""
    input:
        corpus=rules.corpus.output[0],
        files=data_files("train_segmenter"),
    output:
        directory(f"{LANGUAGE}/segmenter"),
    log:
        log_file("train_segmenter", "language"),
    benchmark:
        benchmark_file("train_segmenter", "language")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("train_segmenter"),
    script:
        "../scripts/train_segmenter.py"


rule vocabulary:
    """Analyse and segment the corpus's frequent words in isolation."""
    input:
        corpus=rules.corpus.output[0],
        analyser=if_analysed(rules.train_analyser.output[0]),
        segmenter=rules.train_segmenter.output[0],
    output:
        directory(f"{LANGUAGE}/vocabulary"),
    log:
        log_file("vocabulary", "language"),
    benchmark:
        benchmark_file("vocabulary", "language")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("vocabulary"),
    script:
        "../scripts/vocabulary.py"


rule measure_morphology:
    """Score the analyser and the segmenter on their test sets."""
    input:
        unpack(measured_tools),
        corpus=rules.corpus.output[0],
        files=data_files("measure_morphology"),
    output:
        f"{LANGUAGE}/morphology.json",
    log:
        log_file("measure_morphology", "language"),
    benchmark:
        benchmark_file("measure_morphology", "language")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("measure_morphology"),
    script:
        "../scripts/measure_morphology.py"


rule morphology_table:
    """Gather the measurements of all languages."""
    input:
        measured=expand(rules.measure_morphology.output, language=plan.languages),
    output:
        f"{RESULTS}/morphology.csv",
    log:
        log_file("morphology_table"),
    benchmark:
        benchmark_file("morphology_table")
    localrule: True
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    script:
        "../scripts/morphology_table.py"


rule morphology:
    """Target: the analysed corpora, the segmented vocabularies and morphology.csv."""
    input:
        rules.morphology_table.output,
        expand(rules.vocabulary.output, language=plan.languages),
        expand(rules.readings.output, language=[code for code, p in plan.languages.items() if p.has_analyser]),
