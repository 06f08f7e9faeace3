rule extract:
    """Stream all of a corpus's sources into one text file."""
    input:
        files=data_files("extract"),
    output:
        temp(f"{LANGUAGE}/shards/text.txt"),
    log:
        log_file("extract", "language"),
    benchmark:
        benchmark_file("extract", "language")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("extract"),
    script:
        "../scripts/extract.py"


rule encode:
    """Normalise and tokenise a part of the text."""
    input:
        text=rules.extract.output[0],
    output:
        temp(directory(f"{LANGUAGE}/shards/tokens{{shard}}")),
    log:
        log_file("encode", "language", "shard"),
    benchmark:
        benchmark_file("encode", "language", "shard")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("encode"),
    script:
        "../scripts/encode.py"


rule corpus:
    """Merge the shards into integer arrays, less the language model's dev and test sentences."""
    input:
        shards=each_shard(rules.encode.output),
    output:
        directory(f"{LANGUAGE}/corpus"),
    log:
        log_file("corpus", "language"),
    benchmark:
        benchmark_file("corpus", "language")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("corpus"),
    script:
        "../scripts/corpus.py"
