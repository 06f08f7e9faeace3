rule pieces:
    """Learn a SentencePiece vocabulary."""
    input:
        corpus=rules.corpus.output[0],
    output:
        f"{LANGUAGE}/pieces/{{size}}.model",
    log:
        log_file("pieces", "language", "size"),
    benchmark:
        benchmark_file("pieces", "language", "size")
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("pieces"),
    script:
        "../scripts/pieces.py"


rule train:
    """Train an embedding, or draw a random control."""
    input:
        unpack(materials),
        corpus=rules.corpus.output[0],
    output:
        directory(EMBEDDING),
    log:
        log_file("train", "language", "embedding", "seed"),
    benchmark:
        benchmark_file("train", "language", "embedding", "seed")
    wildcard_constraints:
        embedding=named(derived=False),
    conda:
        "../../envs/morphbench.yaml"
    threads: training_threads
    resources:
        mem_mb=memory,
        runtime=minutes,
        slurm_partition=partition,
        gpu=gpus,
        gpu_users=gpu_users,
    params:
        settings=settings("train"),
    script:
        "../scripts/train.py"


rule derive:
    """Make an embedding from trained ones."""
    input:
        unpack(parents),
    output:
        directory(EMBEDDING),
    log:
        log_file("derive", "language", "embedding", "seed"),
    benchmark:
        benchmark_file("derive", "language", "embedding", "seed")
    wildcard_constraints:
        embedding=named(derived=True),
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("derive"),
    script:
        "../scripts/derive.py"


rule pretrained:
    """Convert a file of ready-made vectors, once for all seeds."""
    input:
        files=data_files("pretrained"),
        corpus=rules.corpus.output[0],
    output:
        directory(f"{LANGUAGE}/pretrained/{{embedding}}"),
    log:
        log_file("pretrained", "language", "embedding"),
    benchmark:
        benchmark_file("pretrained", "language", "embedding")
    priority: EARLY
    conda:
        "../../envs/morphbench.yaml"
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=settings("pretrained"),
    script:
        "../scripts/pretrained.py"


rule embeddings:
    """Target: every selected embedding."""
    input:
        [
            EMBEDDING.format(language=code, embedding=name, seed=seed)
            for code, language in plan.languages.items()
            for name in language.embeddings
            if name not in plan.encoders + language.pretrained
            for seed in plan.seeds
        ],
